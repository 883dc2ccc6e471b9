-- In Neovim, starts `skirmish lsp` for the buffer. `vim.g.skirmish_lsp = false` leaves that to your own setup.
if vim.g.skirmish_lsp == false or vim.g.skirmish_lsp == 0 or vim.fn.executable("skirmish") == 0 then
  return
end

---The folder that the server searches for files which import this one.
---@return string
local function project_folder()
  local folder = vim.fn.expand("%:p:h")
  local repository = vim.fn.finddir(".git", vim.fn.escape(folder, " ,") .. ";")
  if repository ~= "" then
    return vim.fn.fnamemodify(repository, ":p:h:h")
  end
  local current = vim.fn.getcwd()
  return vim.startswith(folder, current .. "/") and current or folder
end

---@type {name: string, cmd: string[], root_dir: string}
local server = { name = "skirmish", cmd = { "skirmish", "lsp" }, root_dir = project_folder() }

if vim.lsp.start then
  vim.lsp.start(server)
  return
end

-- Before 0.8, Neovim leaves it to us to share a server between buffers and to bind completion and CTRL-].
---@type table<string, integer>
local started = vim.g.skirmish_servers or {}
if not vim.lsp.get_client_by_id(started[server.root_dir] or 0) then
  started[server.root_dir] = vim.lsp.start_client(server)
  vim.g.skirmish_servers = started
end
vim.lsp.buf_attach_client(0, started[server.root_dir])
vim.bo.omnifunc = "v:lua.vim.lsp.omnifunc"
vim.bo.tagfunc = "v:lua.vim.lsp.tagfunc"
