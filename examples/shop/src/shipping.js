const FREE_FROM = 5000;
const RATES = [
  { upToGrams: 500, cents: 390 },
  { upToGrams: 2000, cents: 590 },
  { upToGrams: Infinity, cents: 990 },
];

export function shippingFor(grams, subtotal) {
  if (grams === 0 || subtotal >= FREE_FROM) return 0;
  return RATES.find(({ upToGrams }) => grams <= upToGrams).cents;
}
