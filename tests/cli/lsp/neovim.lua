-- Writes a puzzle in Neovim, through Neovim's own commands, and fails at the first surprise.

local function await(what, find)
  local found
  vim.wait(60000, function()
    found = find()
    return found ~= nil and found ~= false
  end, 20)
  return assert(found, "waited in vain for " .. what .. ": " .. vim.inspect(vim.diagnostic.get(0)))
end

local function line(number)
  return vim.fn.getline(number)
end

local function mark(code, words)
  return await(code, function()
    return vim.iter(vim.diagnostic.get(0)):find(function(it)
      return it.code == code and it.message:find(words, 1, true)
    end)
  end)
end

local function underlined(it)
  return line(it.lnum + 1):sub(it.col + 1, it.end_col)
end

local function go_to(number, word)
  vim.api.nvim_win_set_cursor(0, { number, line(number):find(word, 1, true) - 1 })
end

local function ask(method)
  local _, response = next(vim.lsp.buf_request_sync(0, method, vim.lsp.util.make_position_params(0, "utf-16"), 60000))
  return response.result
end

vim.cmd.edit("puzzle.toml")
vim.api.nvim_buf_set_lines(0, 0, -1, false, {
  'kind = "sudoku"',
  "[given]",
  'grid = ["1...", "..2.", ".3..", "...4"]',
  "[let]",
  'corner = "digit[1, 1]"',
  "[rules]",
  '"😀 é" = "cornr < size"',
})

assert(underlined(mark("unknown-name", "did you mean `corner`")) == "cornr")
go_to(7, "cornr")
vim.lsp.buf.code_action({ apply = true })
await("the quick fix", function() return line(7) == '"😀 é" = "corner < size"' end)
mark("verdict", "proved unique")

go_to(7, "size")
assert(ask("textDocument/hover").contents.value:find("It is the number 4", 1, true))
assert(vim.iter(ask("textDocument/completion")):any(function(item) return item.label == "all_different" end))

go_to(7, "corner")
vim.lsp.buf.rename("first")
await("the new name", function() return line(5) == 'first = "digit[1, 1]"' end)
assert(line(7) == '"😀 é" = "first < size"')

vim.fn.setline(3, 'grid = ["1...", "..2.", "....", "..2."]')
assert(underlined(mark("conflict", "column 3 has no repeats")) == "2")

go_to(7, "size")
vim.lsp.buf.definition()
await("the kind", function() return vim.fn.expand("%:t") == "sudoku.toml" end)
assert(line(".") == 'size = "height(grid)"')

print("all done")
