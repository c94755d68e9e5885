/** A campaign's or voucher's picture, if it has one. The title beside it says what it shows. */
export function Photo({ of: { picture }, lazy }: { of: { picture: { url: string } | null }; lazy?: boolean }) {
  return picture && <img className="photo" src={picture.url} alt="" loading={lazy ? 'lazy' : undefined} />;
}
