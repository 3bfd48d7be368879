// How to run each real agent offline, and how its model API spells a reply.
import { join, resolve } from 'node:path';

export const CACHE = resolve(import.meta.dirname, '../../.cache/agents');

const CODEX_FEATURES = `plugins apps remote_plugin daemon_auto_start daemon_updates in_app_updates
  api_key_model_discovery model_catalog_lookup skill_mcp_dependency_install system_proxy_fallback
  unbounded_connection_retries`.split(/\s+/);

const codex = {
  package: { name: '@openai/codex', version: '0.177.3' },
  program: join(CACHE, 'node_modules/@openai/codex/bin/codex.js'),
  transcripts: '.codex/sessions',
  homeFiles: ({ url, root }) => ({
    '.codex/config.toml': `model = "scripted"
model_provider = "scripted"
check_for_update_on_startup = false
web_search = "disabled"
cli_auth_credentials_store = "file"
mcp_oauth_credentials_store = "file"
analytics.enabled = false
feedback.enabled = false
otel = { exporter = "none", trace_exporter = "none", metrics_exporter = "none" }
features = { ${CODEX_FEATURES.map((name) => `${name} = false`).join(', ')} }

[model_providers.scripted]
name = "scripted"
base_url = "${url}/v1"
env_key = "SCRIPTED_KEY"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0

[projects.${JSON.stringify(root)}]
trust_level = "trusted"
`,
  }),
  env: () => ({ SCRIPTED_KEY: 'none' }),
  args: (prompt, { resume, compact }) => [
    // A person approves the hooks in /hooks, and types slowly enough for the server to start.
    ...['exec', '--dangerously-bypass-hook-trust', '-c', 'mcp_servers.context-triad.required=true'],
    ...['--sandbox', 'danger-full-access'],
    ...(compact ? ['-c', 'model_auto_compact_token_limit=20000'] : []),
    ...(resume ? ['resume', '--last'] : []),
    prompt,
  ],
  reply({ text, tool, command, tokens = 100 }, id) {
    const call = (name, args, namespace) => ({
      type: 'function_call',
      call_id: `call${id}`,
      namespace,
      name,
      arguments: JSON.stringify(args),
    });
    const item = tool
      ? call(tool, {}, 'mcp__context_triad')
      : command
        ? call('exec_command', { cmd: command, yield_time_ms: 30_000 })
        : { type: 'message', role: 'assistant', content: [{ type: 'output_text', text }] };
    const usage = { input_tokens: tokens, output_tokens: 1, total_tokens: tokens + 1 };
    return [
      { type: 'response.output_item.done', item },
      { type: 'response.completed', response: { id: `response${id}`, usage } },
    ];
  },
};

const gemini = {
  package: { name: '@google/gemini-cli', version: '0.72.0' },
  program: join(CACHE, 'node_modules/@google/gemini-cli/bundle/gemini.js'),
  transcripts: '.gemini/tmp',
  homeFiles: ({ compact }) => ({
    '.gemini/settings.json': JSON.stringify({
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      privacy: { usageStatisticsEnabled: false },
      telemetry: { enabled: false },
      tools: { useRipgrep: false },
      model: { name: 'gemini-2.5-flash', ...(compact && { compressionThreshold: 0.02 }) },
      security: { auth: { selectedType: 'gemini-api-key' } },
    }),
  }),
  env: ({ url }) => ({
    GEMINI_API_KEY: 'none',
    GOOGLE_GEMINI_BASE_URL: url,
    GEMINI_CLI_TRUST_WORKSPACE: 'true',
  }),
  args: (prompt, { resume, shell }) => [
    ...(resume ? ['-r', 'latest'] : []),
    ...(shell ? ['--approval-mode', 'yolo'] : []),
    ...['-p', prompt],
  ],
  reply({ text, tool, command, tokens = 100 }) {
    const part = tool
      ? { functionCall: { name: `mcp_context-triad_${tool}`, args: {} } }
      : command
        ? { functionCall: { name: 'run_shell_command', args: { command } } }
        : { text };
    return [
      {
        candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }],
        usageMetadata: { promptTokenCount: tokens, totalTokenCount: tokens + 1 },
      },
    ];
  },
};

export const AGENTS = { codex, gemini };
