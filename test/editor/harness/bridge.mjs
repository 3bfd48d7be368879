import { once } from 'node:events';
import { createServer } from 'node:net';
import { createInterface } from 'node:readline';
import { waitFor } from '../driver/wait.cjs';

/** The harness's end of the socket that the driver extension connects to, again after each reload. */
export async function openBridge(path) {
  const pending = new Map();
  const sockets = new Set();
  let current;
  let nextId = 0;
  const server = createServer((socket) => {
    current = socket;
    sockets.add(socket);
    socket.on('close', () => {
      if (current === socket) current = undefined;
      for (const call of pending.values())
        if (call.socket === socket) call.settle({ error: 'The extension host went away.' });
    });
    createInterface({ input: socket })
      .on('error', () => {})
      .on('line', (line) => {
        const reply = JSON.parse(line);
        pending.get(reply.id)?.settle(reply);
      });
  });
  await once(server.listen(path), 'listening');

  return {
    /** Makes later calls wait for the next extension host. */
    expectReload() {
      current = undefined;
    },
    async evaluate(run, ...args) {
      const socket = await waitFor('the extension host', () => current, { timeout: 180_000 });
      const id = nextId++;
      const { result, error } = await new Promise((settle) => {
        pending.set(id, { socket, settle });
        socket.write(`${JSON.stringify({ id, source: String(run), args })}\n`);
      });
      pending.delete(id);
      if (error) throw new Error(`In the extension host: ${error}`);
      return result;
    },
    close() {
      for (const socket of sockets) socket.destroy();
      server.close();
    },
  };
}
