// Synthetic Claude Code transcripts. At scale 1 they have the mean shape of 288 public sessions: 1.3 MB, with
// 7 prompts, 32 replies, 14 edits and 20 commands, and the rest file dumps. Words follow Zipf's law.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const VOCABULARY = 60_000;
const SYLLABLES = [...'bcdfghklmnprstvz'].flatMap((consonant) =>
  [...'aeiou'].map((vowel) => consonant + vowel),
);

export function generator(seed) {
  const random = () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
  const below = (count) => Math.floor(random() * count);
  const times = (count, make) => Array.from({ length: count }, make);
  const words = times(
    VOCABULARY,
    (_, rank) => times(rank < 300 ? 2 : 3 + below(2), () => SYLLABLES[below(80)]).join('') + 'k',
  );
  // The commonest words of real text are stop words, so the law starts a few ranks down.
  const word = () => words[Math.floor(5 * (VOCABULARY / 5) ** random()) - 5];
  const capital = (text) => text[0].toUpperCase() + text.slice(1);
  const names = times(VOCABULARY, () => word() + capital(word()));
  const name = () => names[Math.floor(VOCABULARY ** random()) - 1];
  const sentence = (topic) =>
    `The ${times(7, () => (random() < 0.2 ? topic[below(topic.length)] : word())).join(' ')} is in ${name()}.`;
  const prose = (topic, length) => times(Math.ceil(length / 85), () => sentence(topic)).join(' ');
  const code = (lines) =>
    times(lines, () => `  const ${name()} = ${word()}.${word()}("${word()}");`).join('\n');
  const dumps = times(200, () => code(130));
  const uuid = () =>
    times(4, () =>
      below(2 ** 32)
        .toString(16)
        .padStart(8, '0'),
    ).join('-');

  /** A transcript, and a query that somebody might later find it by. */
  function session(cwd, scale, day) {
    const [sessionId, lines, topic] = [uuid(), [], times(8, () => words[below(8000)])];
    let parentUuid = null;
    const add = (type, content, extra) => {
      const timestamp = new Date(Date.UTC(2026, 0, 1 + day, 9, 0, lines.length)).toISOString();
      const usage = {
        input_tokens: below(9),
        cache_read_input_tokens: below(99_999),
        output_tokens: below(999),
      };
      const message = {
        role: type,
        content,
        ...(type === 'assistant' && { id: uuid(), model: 'model', usage }),
      };
      const envelope = {
        parentUuid,
        isSidechain: false,
        userType: 'external',
        cwd,
        sessionId,
        gitBranch: 'main',
      };
      lines.push(
        JSON.stringify({ ...envelope, type, message, uuid: (parentUuid = uuid()), timestamp, ...extra }),
      );
    };
    const call = (tool, input, content, toolUseResult, isError = false) => {
      const id = `toolu_${uuid()}`;
      add('assistant', [
        { type: 'thinking', thinking: dumps[below(200)].slice(0, 400), signature: uuid().repeat(20) },
      ]);
      add('assistant', [{ type: 'tool_use', id, name: tool, input }]);
      add('user', [{ type: 'tool_result', tool_use_id: id, content, is_error: isError }], { toolUseResult });
    };
    const steps = Math.max(1, Math.round(-Math.log(1 - random() * 0.995) * 32 * scale));
    const prompt = prose(topic, 240);
    for (let step = 0; step < steps; step++) {
      const [path, dump] = [`${cwd}/src/${words[below(40)]}/${topic[below(8)]}.ts`, dumps[below(200)]];
      if (step === 0 || random() < 0.2) add('user', step === 0 ? prompt : prose(topic, 240));
      add('assistant', [{ type: 'text', text: prose(topic, 360) }]);
      call('Read', { file_path: path }, dump, { type: 'text', file: { filePath: path, content: dump } });
      if (random() < 0.45)
        call('Edit', { file_path: path, old_string: code(6), new_string: code(12) }, 'Updated.', {
          originalFile: dump.repeat(4),
        });
      if (random() < 0.62) {
        const failed = random() < 0.11;
        const output = `${failed ? `Exit code 1\nError: ${sentence(topic)}\n` : ''}${dump.slice(0, 1500)}`;
        call(
          'Bash',
          { command: `npm test -- ${word()} ${path}` },
          output,
          { stdout: output, stderr: '' },
          failed,
        );
      }
    }
    const query = prompt
      .split(' ')
      .slice(1, 3 + below(6))
      .join(' ');
    return { text: `${lines.join('\n')}\n`, name: `${sessionId}.jsonl`, query };
  }

  return function writeSessions(folder, cwd, count, scale) {
    mkdirSync(folder, { recursive: true });
    return times(count, (_, i) => {
      const { text, name, query } = session(cwd, scale, Math.floor((i / count) * 300));
      writeFileSync(join(folder, name), text);
      return { path: join(folder, name), query };
    });
  };
}
