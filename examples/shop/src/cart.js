import { findProduct } from './catalog.js';
import { discountFor, findCoupon } from './coupons.js';
import { shippingFor } from './shipping.js';

export class Cart {
  #quantities = new Map();
  #coupon;

  add(sku, quantity = 1) {
    findProduct(sku);
    this.#quantities.set(sku, (this.#quantities.get(sku) ?? 0) + quantity);
    return this;
  }

  remove(sku) {
    this.#quantities.delete(sku);
    return this;
  }

  applyCoupon(code) {
    this.#coupon = findCoupon(code);
    return this;
  }

  subtotal() {
    return this.#sum('cents');
  }

  total() {
    const subtotal = this.subtotal();
    return subtotal - discountFor(this.#coupon, subtotal) + shippingFor(this.#sum('grams'), subtotal);
  }

  #sum(field) {
    let sum = 0;
    for (const [sku, quantity] of this.#quantities) sum += findProduct(sku)[field] * quantity;
    return sum;
  }
}
