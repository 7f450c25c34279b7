// Colours a spec with the patterns of the TextMate grammar, so that the words are listed only once.

import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { tags } from "@lezer/highlight";
import grammar from "../../grammar/puz.tmLanguage.json";

interface Rule {
  include?: string;
  patterns?: Rule[];
  match?: string;
  name?: string;
  captures?: Record<string, { name: string }>;
}

/** The first of these that a TextMate scope starts with gives its tag. */
const TAGS = {
  comment: "comment",
  string: "string",
  "keyword.operator.puz": "operator",
  keyword: "keyword",
  storage: "keyword",
  constant: "atom",
  support: "typeName",
  variable: "typeName",
};

/** The rules that match within a line. Those that span text are all strings, which need only one. */
function flatten(rule: Rule): Rule[] {
  if (rule.include) return flatten((grammar.repository as Record<string, Rule>)[rule.include.slice(1)]);
  return rule.match ? [rule] : "begin" in rule ? [] : (rule.patterns ?? []).flatMap(flatten);
}

const rules = [
  { match: String.raw`"(?:[^"\\]|\\.)*"?`, name: "string" },
  ...flatten(grammar),
  { match: String.raw`\b(puzzle|until|comments)(?=\s*")`, name: "keyword" },
].map(({ match = "", name, captures }: Rule) => {
  const scope = name ?? captures?.[1].name ?? "";
  const tag = Object.entries(TAGS).find(([prefix]) => scope.startsWith(prefix))?.[1] ?? null;
  return { pattern: new RegExp(match, "y"), tag, isOnlyFirstGroup: !name };
});

const language = StreamLanguage.define({
  token(stream) {
    for (const { pattern, tag, isOnlyFirstGroup } of rules) {
      pattern.lastIndex = stream.pos;
      const text = pattern.exec(stream.string)?.[isOnlyFirstGroup ? 1 : 0];
      if (!text) continue;
      stream.pos += text.length;
      return tag;
    }
    if (!stream.eatWhile(/\w/)) stream.next();
    return null;
  },
  languageData: { commentTokens: { line: "#" } },
});

const colours = HighlightStyle.define([
  { tag: tags.comment, color: "var(--faint)", fontStyle: "italic" },
  { tag: tags.string, color: "var(--literal)" },
  { tag: tags.keyword, color: "var(--keyword)" },
  { tag: tags.atom, color: "var(--constant)" },
  { tag: tags.typeName, color: "var(--builtin)" },
]);

export const syntax = [language, syntaxHighlighting(colours)];
