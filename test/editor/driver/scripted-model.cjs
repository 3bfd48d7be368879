const vscode = require('vscode');

const SELECTOR = { vendor: 'triad-test', id: 'scripted' };

/**
 * A language model that answers from a script and records what it is asked. A reply is a string,
 * `{ toolCall: { name, input } }`, `{ error, code? }`, or `{ hang: true }`, which ends only when cancelled.
 */
function registerScriptedModel(context) {
  const changed = new vscode.EventEmitter();
  let maxInputTokens = 100_000;
  const model = {
    selector: SELECTOR,
    replies: [],
    requests: [],
    setMaxInputTokens(tokens) {
      maxInputTokens = tokens;
      changed.fire();
    },
  };
  const provider = {
    onDidChangeLanguageModelChatInformation: changed.event,
    provideLanguageModelChatInformation: () => [
      {
        id: SELECTOR.id,
        name: 'Scripted',
        family: 'scripted',
        version: '1',
        maxInputTokens,
        maxOutputTokens: 4000,
        capabilities: { toolCalling: true },
        isDefault: true,
        isUserSelectable: true,
      },
    ],
    provideTokenCount: async (_model, text) =>
      Math.ceil((typeof text === 'string' ? text : textOf(text)).length / 4),
    async provideLanguageModelChatResponse(_model, messages, options, progress, token) {
      const request = {
        messages: messages.map((message) => ({ role: roleOf(message), text: textOf(message) })),
        tools: (options.tools ?? []).map(({ name }) => name),
      };
      model.requests.push(request);
      const reply = model.replies.shift() ?? 'Scripted reply.';
      if (reply.error) throw (vscode.LanguageModelError[reply.code] ?? Error)(reply.error);
      if (reply.hang) {
        await new Promise((resolve) => token.onCancellationRequested(resolve));
      } else if (reply.toolCall) {
        const { name, input = {} } = reply.toolCall;
        progress.report(new vscode.LanguageModelToolCallPart(`call-${model.requests.length}`, name, input));
      } else progress.report(new vscode.LanguageModelTextPart(reply));
    },
  };
  context.subscriptions.push(changed, vscode.lm.registerLanguageModelChatProvider(SELECTOR.vendor, provider));
  return model;
}

function roleOf({ role }) {
  return role === vscode.LanguageModelChatMessageRole.Assistant ? 'assistant' : 'user';
}

function textOf({ content }) {
  return content.map((part) => (Array.isArray(part.content) ? textOf(part) : (part.value ?? ''))).join('');
}

module.exports = { registerScriptedModel };
