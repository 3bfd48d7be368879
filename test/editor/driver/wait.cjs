const { setTimeout: sleep } = require('node:timers/promises');

/**
 * Polls until `check` returns something truthy, and returns that. A check that throws counts as "not yet",
 * and its last error is reported, so a block of assertions that ends in `return true` works too.
 */
async function waitFor(what, check, { timeout = 90_000, interval = 100 } = {}) {
  const deadline = Date.now() + timeout;
  for (let cause; ; await sleep(interval)) {
    try {
      const value = await check();
      if (value) return value;
    } catch (error) {
      cause = error;
    }
    if (Date.now() > deadline)
      throw new Error(`Timed out waiting for ${what}${cause ? `: ${cause.message}` : '.'}`);
  }
}

module.exports = { waitFor };
