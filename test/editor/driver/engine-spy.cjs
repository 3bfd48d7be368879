const { Worker } = require('node:worker_threads');

/** The snapshot that the listeners hand to the engine now (less its long texts), and the thread that gets it. */
async function spyOnEngine(triad) {
  const { postMessage } = Worker.prototype;
  let seen;
  Worker.prototype.postMessage = function (message, ...rest) {
    if (message?.r?.snapshot) seen = { worker: this, snapshot: message.r.snapshot };
    return postMessage.call(this, message, ...rest);
  };
  try {
    await triad.state();
    return seen;
  } finally {
    Worker.prototype.postMessage = postMessage;
  }
}

module.exports = { spyOnEngine };
