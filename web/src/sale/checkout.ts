/** The shop's payment page for an order. Any address but http or https could run script, and gives null. */
export function checkoutLink(template: string | null | undefined, orderId: string): string | null {
  try {
    const url = new URL((template ?? '').replaceAll('{orderId}', orderId));
    return url.protocol === 'https:' || url.protocol === 'http:' ? url.href : null;
  } catch {
    return null;
  }
}
