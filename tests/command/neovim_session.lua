-- Works on a script in Neovim as a user would, and writes what it saw to seen.json. test_neovim.py runs it.
local seen = {}

local function await(what, condition)
  assert(vim.wait(60000, condition, 5), "gave up waiting for " .. what)
end

local function lines(buffer)
  return vim.api.nvim_buf_get_lines(buffer or 0, 0, -1, true)
end

local function type_keys(keys)
  vim.api.nvim_feedkeys(vim.api.nvim_replace_termcodes(keys, true, false, true), "xt", false)
end

local function go_to(pattern)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search(pattern, "c") > 0, pattern)
end

local function problems()
  return vim.diagnostic.get(0)
end

local function session()
  vim.cmd("edit main.skill")
  local main = vim.api.nvim_get_current_buf()
  await("the error", function() return #problems() == 1 end)
  local problem = problems()[1]
  seen.problem = { lines()[problem.lnum + 1]:sub(problem.col + 1, problem.end_col), problem.message }

  vim.ui.select = function(choices, options, choose)
    seen.fix = options.format_item(choices[1])
    choose(choices[1], 1)
  end
  go_to("zop")
  vim.lsp.buf.code_action()
  await("the fix", function() return #problems() == 0 end)

  go_to("2d6")
  vim.lsp.buf.hover()
  await("the hover", function() return #vim.api.nvim_list_wins() == 2 end)
  local float = vim.api.nvim_list_wins()[2]
  seen.hover = table.concat(lines(vim.api.nvim_win_get_buf(float)), "\n")
  vim.api.nvim_win_close(float, true)

  go_to("zap")
  vim.lsp.buf.definition()
  await("the jump", function() return vim.fn.expand("%:t") == "rules.skill" end)
  seen.definition = vim.fn.getline("."):sub(vim.fn.col("."))

  -- An edit that is never saved breaks the file that imports this one, and undoing it mends that.
  type_keys("cwzip<Esc>")
  await("the error in the importer", function() return #vim.diagnostic.get(main) == 1 end)
  type_keys("u")
  await("the error to go", function() return #vim.diagnostic.get(main) == 0 end)

  vim.lsp.buf.references()
  await("the references", function() return #vim.fn.getqflist() > 0 end)
  seen.references = #vim.fn.getqflist()
  vim.cmd("cclose | buffer rules.skill")
  go_to("zap")
  vim.lsp.buf.rename("éclair")
  await("the new name", function() return table.concat(lines(main)):find("éclair") ~= nil end)

  vim.cmd("buffer main.skill")
  local place = { textDocument = { uri = vim.uri_from_bufnr(main) }, position = { line = 3, character = 0 } }
  type_keys("Goskill more { cast  }<Esc>")
  place.position.character = #"skill more { cast "
  -- Neovim waits a moment before it sends the changes to a hidden buffer.
  await("the new name to be offered", function()
    local _, answer = next(vim.lsp.buf_request_sync(main, "textDocument/completion", place, 60000))
    seen.completions = vim.tbl_map(function(item) return item.label end, answer.result)
    return vim.tbl_contains(seen.completions, "éclair")
  end)
  type_keys("dd")

  local format = vim.lsp.buf.format or function(options) vim.lsp.buf.formatting_sync(nil, options.timeout_ms) end
  format({ timeout_ms = 60000 })
  seen.main = lines(main)
  seen.completes_with_the_server = vim.bo.omnifunc:find("lsp") ~= nil
end

local succeeded, failure = xpcall(session, debug.traceback)
seen.failure = not succeeded and failure or nil
vim.fn.writefile({ vim.fn.json_encode(seen) }, "seen.json")
vim.cmd("qall!")
