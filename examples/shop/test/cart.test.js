import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Cart } from '../src/cart.js';

test('adds up quantities', () => {
  assert.equal(new Cart().add('mug', 2).add('beans').subtotal(), 3400);
});

test('charges shipping on a small order', () => {
  assert.equal(new Cart().add('mug').total(), 1640);
});

test('takes a fixed coupon off the total', () => {
  assert.equal(new Cart().add('grinder').applyCoupon('FIVEOFF').total(), 6000);
});

test('takes a percent coupon off the total', () => {
  const cart = new Cart().add('grinder').applyCoupon('WELCOME10');
  assert.equal(cart.total(), 5850);
});

test('refuses an unknown product', () => {
  assert.throws(() => new Cart().add('teapot'), RangeError);
});
