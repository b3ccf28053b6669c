/** A proposal's Markdown, shown so that the approver sees every word that the assignee reads. */

import { MarkdownBlock } from "@paperclipai/plugin-sdk/ui";

const CODE = /(```[^]*?```|`[^`\n]*`)/;

/** A link or an image is shown with its address. A text with a tag is shown just as it was typed. */
export function Prose({ markdown }: { markdown: string }) {
  const pieces = markdown.split(CODE).map((text, index) => ({ text, isCode: index % 2 === 1 }));
  if (pieces.some(({ text, isCode }) => !isCode && /<[a-z!?/]/i.test(text))) {
    return (
      <p className="kiki-prose" dir="auto">
        {markdown}
      </p>
    );
  }
  const withoutLinks = (text: string) =>
    text.replaceAll(/\\.|\[/g, (it) => (it === "[" ? "\\[" : it));
  const content = pieces.map(({ text, isCode }) => (isCode ? text : withoutLinks(text))).join("");
  return (
    <div className="kiki-markdown" dir="auto">
      <MarkdownBlock content={content} />
    </div>
  );
}
