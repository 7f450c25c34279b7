-- Edits a spec in Neovim as a user would, with the server attached by editors/neovim/puz.lua.

local function same(actual, expected)
  assert(vim.deep_equal(actual, expected), debug.traceback(vim.inspect(actual) .. " is not " .. vim.inspect(expected)))
end

local function wait_for(what, condition)
  assert(vim.wait(20000, condition, 10), "timed out waiting for " .. what)
end

local function line(number)
  return vim.fn.getline(number)
end

-- Puts the cursor on the first byte of some text in a line.
local function go_to(number, text)
  vim.api.nvim_win_set_cursor(0, { number, line(number):find(text, 1, true) - 1 })
end

local function ask(method, extra)
  local params = vim.tbl_extend("force", vim.lsp.util.make_position_params(0, "utf-16"), extra or {})
  local _, reply = next(assert(vim.lsp.buf_request_sync(0, "textDocument/" .. method, params, 20000)))
  return reply.result, reply.error
end

local function underlined(diagnostic)
  return line(diagnostic.lnum + 1):sub(diagnostic.col + 1, diagnostic.end_col)
end

local function edit_a_spec()
  vim.cmd("edit " .. vim.fn.fnameescape("나의 spec.puz"))

  wait_for("diagnostics", function() return #vim.diagnostic.get(0) == 2 end)
  local misspelt = vim.diagnostic.get(0, { lnum = 5 })[1]
  same(underlined(misspelt), "flor")
  same(misspelt.message, "unknown name `flor` (not a known name)\nhelp: did you mean `floor`?")

  -- All of this is done while the spec has both a syntax error and an unknown name.
  go_to(6, "count")
  same(ask("hover").contents.value, "```puz\ncount(A: B)\n```\nhow many cells meet both A and B")

  go_to(6, "벽")
  vim.lsp.buf.definition()
  wait_for("the jump", function() return vim.fn.line(".") == 3 end)
  same(line(3):sub(vim.fn.col(".")), "벽:block")
  same(#ask("references", { context = { includeDeclaration = false } }), 3)

  go_to(6, "lor")
  local offered = vim.tbl_filter(function(item) return item.label == "floor" end, (ask("completion")))
  local typed = offered[1].textEdit.range
  same(typed["end"].character - typed.start.character, 1)

  go_to(6, "벽")
  local _, refusal = ask("rename", { newName = "floor" })
  same(refusal.message, "`floor` already has a meaning in this spec")
  vim.lsp.buf.rename("𠀀wall")
  wait_for("the new name", function() return line(3) == "'🧱' 𠀀wall:block" end)
  same(line(5), "require  no(𠀀wall) and")

  vim.lsp.util.apply_text_edits(ask("formatting", { options = { tabSize = 8, insertSpaces = false } }), 0, "utf-16")
  same(line(5), "require  no(𠀀wall) and")

  vim.cmd("5s/ and$//")
  vim.cmd("6s/flor/floor/")
  wait_for("the errors to go", function() return #vim.diagnostic.get(0) == 0 end)
  vim.lsp.util.apply_text_edits(ask("formatting", { options = { tabSize = 8, insertSpaces = false } }), 0, "utf-16")

  vim.fn.append(6, "spare = 1")
  wait_for("a warning", function() return #vim.diagnostic.get(0) == 1 end)
  same({ vim.diagnostic.get(0)[1].severity, underlined(vim.diagnostic.get(0)[1]) }, { vim.diagnostic.severity.WARN, "spare" })
  vim.cmd("7delete | write")
end

local passed, problem = pcall(edit_a_spec)
if not passed then
  io.stderr:write(problem .. "\n")
end
vim.cmd(passed and "quitall!" or "cquit!")
