// Runs the TextMate grammar through the tokenizer that VS Code uses.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";

const read = (path) => readFileSync(new URL(path, import.meta.url));
await oniguruma.loadWASM(read("../node_modules/vscode-oniguruma/release/onig.wasm"));
const grammar = await new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  loadGrammar: async () => JSON.parse(read("../../../grammar/puz.tmLanguage.json")),
}).loadGrammar("source.puz");

/** The innermost scope at the first place where `word` stands in `line`. */
function scope(line, word) {
  const token = grammar.tokenizeLine(line, textmate.INITIAL).tokens.find((one) => one.endIndex > line.indexOf(word));
  return token.scopes.at(-1).replace(/\.puz$/, "");
}

test("each word is coloured by where it stands", () => {
  for (const [line, word, expected] of [
    ["cells { '#' wall: block }  # walls", "#", "string.quoted.single"],
    ["cells { ''' mark: pass }  # it's", "# it", "comment.line.number-sign"],
    ["cells { '\"' a: pass; '.' b: block }", "block", "support.type"],
    ["goal g: count solutions", "count", "keyword.control"],
    ["goal g: count(each row in along up)", "count", "support.function"],
    ["goal g: count(each row in along up)", "along", "keyword.operator.word"],
    ["goal g: best routes", "best", "variable.language"],
    ["goal 벽: finally(1)", "벽", "entity.name.type"],
    ["x = heading == up", "heading", "variable.language"],
    ["action heading up: box -> _", "heading", "keyword.other"],
    ["action tilt: repeat every rock empty -> empty rock", "every", "keyword.control"],
    ["thing player, box", "box", "entity.name.type"],
    ["choose line: link", "line", "entity.name.type"],
    ["input { read clue at top, left }", "left", "keyword.other"],
    ["length = 3", "length", "variable.other.definition"],
    ["goal g: find prints \"{board: if a then '}' else '.'}\"", "else", "keyword.control"],
    ['puzzle "{count}"', "count", "string.quoted.double"],
  ]) {
    assert.equal(scope(line, word), expected, `${word} in ${line}`);
  }
});

test("no line of a bundled spec leaves a string open", () => {
  const names = readdirSync(new URL("../../../specs", import.meta.url)).filter((name) => name.endsWith(".puz"));
  assert.ok(names.length > 0);
  for (const line of names.flatMap((name) => read(`../../../specs/${name}`).toString().split("\n"))) {
    assert.equal(scope(`${line} # end`, "# end"), "comment.line.number-sign", line);
  }
});
