import { downloadAndUnzipVSCode, resolveCliPathFromVSCodeExecutablePath } from '@vscode/test-electron';
import { _electron as electron } from 'playwright-core';

const QUIET = ['--no-sandbox', '--disable-updates', '--skip-welcome', '--skip-release-notes', '--new-window'];
const DISPLAY_VARIABLES = ['DISPLAY', 'XAUTHORITY', 'WAYLAND_DISPLAY', 'XDG_RUNTIME_DIR'];

/** Desktop VS Code, downloaded into .vscode-test. Linux needs a display, such as `xvfb-run` gives. */
export async function desktopLauncher() {
  const executablePath = await downloadAndUnzipVSCode(process.env.VSCODE_VERSION ?? 'stable');
  const display = Object.entries(process.env).filter(([name]) => DISPLAY_VARIABLES.includes(name));
  return {
    name: 'desktop VS Code',
    command: [resolveCliPathFromVSCodeExecutablePath(executablePath)],
    async open({ args, env, target, viewport }) {
      const app = await electron.launch({
        executablePath,
        args: [...args, ...QUIET, '--use-inmemory-secretstorage', ...(target ? [target] : [])],
        env: { ...env, ...Object.fromEntries(display) },
      });
      const page = await app.firstWindow();
      await page.setViewportSize(viewport);
      return { page, close: () => app.close() };
    },
    close() {},
  };
}
