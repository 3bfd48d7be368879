const PRODUCTS = new Map([
  ['mug', { name: 'Enamel mug', cents: 1250, grams: 180 }],
  ['kettle', { name: 'Stovetop kettle', cents: 4800, grams: 1100 }],
  ['beans', { name: 'Coffee beans, 250 g', cents: 900, grams: 260 }],
  ['grinder', { name: 'Hand grinder', cents: 6500, grams: 540 }],
]);

export function findProduct(sku) {
  const product = PRODUCTS.get(sku);
  if (!product) throw new RangeError(`Unknown product: ${sku}`);
  return product;
}

export function searchProducts(text) {
  const wanted = text.trim().toLowerCase();
  return [...PRODUCTS].filter(([, { name }]) => name.toLowerCase().includes(wanted)).map(([sku]) => sku);
}
