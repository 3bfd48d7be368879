// Installed beside the product. It runs the harness's functions inside the extension host.
const { connect } = require('node:net');
const { createInterface } = require('node:readline');
const { createHost } = require('./host.cjs');
const { registerScriptedModel } = require('./scripted-model.cjs');

exports.activate = (context) => {
  const host = createHost(registerScriptedModel(context));
  const socket = connect(process.env.TRIAD_TEST_SOCKET).on('error', () => {});
  context.subscriptions.push({ dispose: () => socket.destroy() });
  createInterface({ input: socket }).on('line', async (line) => {
    const { id, source, args } = JSON.parse(line);
    let reply;
    try {
      const run = new Function(`return (${source})`)();
      reply = JSON.stringify({ id, result: await run(host, ...args) });
    } catch (error) {
      reply = JSON.stringify({ id, error: error?.stack ?? String(error) });
    }
    socket.write(`${reply}\n`);
  });
};
