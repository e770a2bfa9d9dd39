// The worker behind chat-template.js.

import { Template } from "@huggingface/jinja";

/** @import { Message } from "./chat-template.js" */

self.onmessage = ({ data: key }) => {
  const { source, tokens, messages, reply, marks } = JSON.parse(key);
  /** Python finds the messages in the result by these marks. @param {Message} message */
  const mark = ({ role, content }) => ({
    role,
    content: content.replace(/\S(.*\S)?/s, (core) => marks.open + core + marks.close),
  });
  try {
    const template = new Template(source);
    /** @param {Message[]} given */
    const render = (given) =>
      template.render({ ...tokens, messages: given, add_generation_prompt: reply });
    postMessage({ key, text: render(messages), marked: render(messages.map(mark)) });
  } catch (error) {
    const cause = error instanceof Error ? error.message : error;
    postMessage({
      key,
      error: `The chat template refused this: “${cause}”. Try other roles or another order.`,
    });
  }
};
