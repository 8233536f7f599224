-- Which buffers the server sees. Besides shaders there are their companions: host code and shaderlens.toml.

local M = {}

local shaders = { 'wgsl', 'wesl', 'shaderslang', 'hlsl', 'glsl', 'spvasm' }
local hosts = { 'rust', 'c', 'cpp', 'cs', 'html', 'python', 'javascript', 'javascriptreact', 'typescript', 'typescriptreact', 'shaderlab' }

---@type string[]
M.filetypes = vim.iter({ shaders, hosts, 'toml' }):flatten():totable()

---@param buffer integer
---@return boolean
local function is_shader(buffer)
  return vim.list_contains(shaders, vim.bo[buffer].filetype)
end

---@param buffer integer
---@return boolean
local function is_companion(buffer)
  local name = vim.fs.basename(vim.api.nvim_buf_get_name(buffer))
  return name == 'shaderlens.toml' or vim.list_contains(hosts, vim.bo[buffer].filetype)
end

---@param client vim.lsp.Client
---@param buffer integer
---@return boolean
local function is_in_project(client, buffer)
  return client.root_dir ~= nil and vim.fs.relpath(client.root_dir, vim.api.nvim_buf_get_name(buffer)) ~= nil
end

local signs = { 'shaderlens: mirrors ', '@vertex', '@fragment', '@compute', 'wgsl`', 'glsl`', '/* wgsl */', '/* glsl */', 'gl_Position', 'HLSLPROGRAM', 'CGPROGRAM' }

---@param buffer integer
---@return boolean
local function names_a_shader(buffer)
  return vim.iter(vim.api.nvim_buf_get_lines(buffer, 0, -1, false)):any(function(line)
    return vim.iter(signs):any(function(sign)
      return line:find(sign, 1, true) ~= nil
    end)
  end)
end

--- Neovim gives every buffer without a name the same URI, so a server can serve only one of them.
---@param buffer integer
---@return boolean
local function has_taken_uri(buffer)
  local function is_unnamed(other)
    return vim.api.nvim_buf_get_name(other) == ''
  end
  return is_unnamed(buffer)
    and vim.iter(vim.api.nvim_list_bufs()):any(function(other)
      return other ~= buffer and is_unnamed(other) and #vim.lsp.get_clients({ name = 'shaderlens', bufnr = other }) > 0
    end)
end

--- The project of a buffer, or nil if the server has no business with it: plain Rust or C starts no server.
---@param buffer integer
---@return string?
function M.root(buffer)
  if has_taken_uri(buffer) then
    return nil
  end
  local configured = vim.fs.root(buffer, 'shaderlens.toml')
  local name = vim.api.nvim_buf_get_name(buffer)
  local own_folder = name == '' and vim.uv.cwd() or vim.fs.dirname(name)
  local root = configured or vim.fs.root(buffer, { '.git', 'wesl.toml' }) or own_folder
  if is_shader(buffer) then
    return root
  end
  if not is_companion(buffer) then
    return nil
  end
  vim.b[buffer].shaderlens_holds_shader = names_a_shader(buffer)
  local running = vim.iter(vim.lsp.get_clients({ name = 'shaderlens' })):find(function(client)
    return is_in_project(client, buffer)
  end)
  return configured or running and running.root_dir or vim.b[buffer].shaderlens_holds_shader and root or nil
end

---@param client vim.lsp.Client
function M.attach_open_companions(client)
  for _, buffer in ipairs(vim.api.nvim_list_bufs()) do
    if vim.bo[buffer].buftype == '' and is_companion(buffer) and M.root(buffer) == client.root_dir then
      vim.lsp.buf_attach_client(buffer, client.id)
    end
  end
end

local for_companions = { 'didOpen', 'didChange', 'didSave', 'didClose', 'diagnostic', 'codeAction', 'inlayHint' }

--- A buffer that may hold a shader also gets these, which the server answers only inside one.
local for_strings = { 'hover', 'completion', 'signatureHelp', 'definition', 'references', 'rename', 'prepareRename', 'semanticTokens' }

--- Leaves hover, rename, formatting and the rest of a companion to its own language's server.
---@param client vim.lsp.Client
function M.only_check_companions(client)
  local supports_method = client.supports_method
  ---@param method string
  ---@param buffer? integer
  ---@return boolean
  function client:supports_method(method, buffer)
    local feature = method:match('^textDocument/(%w+)')
    local withheld = feature and not vim.list_contains(for_companions, feature)
    if withheld and type(buffer) == 'number' and vim.api.nvim_buf_is_valid(buffer) and is_companion(buffer) then
      return vim.list_contains(for_strings, feature) and vim.b[buffer].shaderlens_holds_shader == true and supports_method(self, method, buffer)
    end
    return supports_method(self, method, buffer)
  end
end

return M
