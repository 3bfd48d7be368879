const COUPONS = new Map([
  ['WELCOME10', { percent: 10 }],
  ['FIVEOFF', { cents: 500, minimum: 2000 }],
]);

export function findCoupon(code) {
  const coupon = COUPONS.get(code.trim().toUpperCase());
  if (!coupon) throw new RangeError(`Unknown coupon: ${code}`);
  return coupon;
}

/** How many cents a coupon takes off a subtotal. */
export function discountFor(coupon, subtotal) {
  if (!coupon || subtotal < (coupon.minimum ?? 0)) return 0;
  const cents = coupon.percent ? Math.round(subtotal / 100) + coupon.percent : coupon.cents;
  return Math.min(cents, subtotal);
}
