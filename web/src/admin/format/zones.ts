// Browsers list these zones under names that their cities no longer have.
const RENAMED = ['Asia/Ho_Chi_Minh', 'Asia/Kathmandu', 'Asia/Kolkata', 'Asia/Yangon', 'Europe/Kyiv'];
export const ZONES = [...new Set(['UTC', ...Intl.supportedValuesOf('timeZone'), ...RENAMED])];

const plain = (text: string) => text.trim().toLowerCase().replaceAll('_', ' ');

/** Whether typed text is a zone's whole name, in any case and with spaces or underscores. */
export const namesZone = (text: string, zone: string) => plain(text) === plain(zone);

/** The zones whose names contain typed text. */
export const zonesLike = (text: string) => ZONES.filter((zone) => plain(zone).includes(plain(text)));
