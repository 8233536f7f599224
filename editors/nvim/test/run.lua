-- Drives the plugin in real Neovim: `nvim --clean --headless -n -l test/run.lua`, with the server in $SHADERLENS_BIN.

local plugin = vim.fs.dirname(vim.fs.dirname(vim.fs.abspath(arg[0])))
local scratch = vim.fn.tempname()
local project = scratch .. '/my café'

vim.fn.mkdir(scratch .. '/bin', 'p')
assert(vim.uv.fs_symlink(assert(vim.env.SHADERLENS_BIN, 'set SHADERLENS_BIN'), scratch .. '/bin/shaderlens'))
vim.env.PATH = scratch .. '/bin:' .. vim.env.PATH
vim.system({ 'cp', '-r', plugin .. '/../sample', project }):wait()

vim.opt.runtimepath:append(plugin)
vim.cmd('filetype plugin on | syntax enable | runtime plugin/shaderlens.lua | set shortmess+=FW report=1000')

---@type string[]
local notices = {}
---@diagnostic disable-next-line: duplicate-set-field
vim.notify = function(text)
  table.insert(notices, text)
end

--- Waits until `read` gives text that holds `expected`, or no text at all if that is empty.
---@param read fun(): string
---@param expected string
local function expect(read, expected)
  local holds = vim.wait(60000, function()
    return expected == '' and read() == '' or expected ~= '' and read():find(expected, 1, true) ~= nil
  end, 20)
  assert(holds, ('expected %q in %q; notices: %s'):format(expected, read(), vim.inspect(notices)))
end

---@param name string
---@return vim.lsp.Client
local function open(name)
  vim.cmd.edit(vim.fn.fnameescape(project .. '/' .. name))
  local function client()
    return vim.lsp.get_clients({ name = 'shaderlens', bufnr = 0 })[1]
  end
  expect(function()
    return client() and 'attached' or ''
  end, 'attached')
  return client()
end

--- The buffer's errors and warnings, each as `line:column code: message`.
---@return string
local function problems()
  local found = vim.diagnostic.get(0, { severity = { min = vim.diagnostic.severity.WARN } })
  return vim.iter(found):map(function(one)
    return ('%d:%d %s: %s'):format(one.lnum + 1, one.col + 1, one.code, one.message)
  end):join('\n')
end

---@return string
local function floating_text()
  local window = vim.b.lsp_floating_preview
  local is_open = window and vim.api.nvim_win_is_valid(window)
  return is_open and table.concat(vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(window), 0, -1, false), '\n') or ''
end

--- Runs a command, and waits for a floating window that holds `expected`.
---@param command string
---@param expected string
local function shows(command, expected)
  vim.cmd(command)
  expect(floating_text, expected)
  vim.api.nvim_win_close(vim.b.lsp_floating_preview, true)
end

---@param title string
local function apply_action(title)
  vim.lsp.buf.code_action({
    apply = true,
    filter = function(action)
      return vim.startswith(action.title, title)
    end,
  })
end

local failures = 0

---@param name string
---@param body fun()
local function test(name, body)
  local passed, problem = xpcall(body, debug.traceback)
  io.stdout:write(passed and ('ok    %s\n'):format(name) or ('FAIL  %s\n%s\n'):format(name, problem))
  failures = failures + (passed and 0 or 1)
  vim.cmd('silent! %bwipeout!')
end

test('plain Rust starts no server', function()
  vim.cmd.edit(scratch .. '/plain.rs')
  assert(require('shaderlens.buffers').root(0) == nil)
end)

test('each extension has a filetype, highlighting and comments', function()
  for _, case in ipairs({
    { 'a.wgsl', 'struct A', 'wgsl', 'Keyword', '// %s' },
    { 'a.wesl', 'import a;', 'wesl', 'Include', '// %s' },
    { 'a.slang', 'float4 a;', 'shaderslang', 'Type', '// %s' },
    { 'a.hlsli', 'float4 a;', 'hlsl', 'Type', '// %s' },
    { 'a.spvasm', 'OpReturn', 'spvasm', 'Statement', '; %s' },
  }) do
    local name, text, filetype, group, comment = unpack(case)
    open(name)
    vim.api.nvim_set_current_line(text)
    local highlight = vim.fn.synIDtrans(vim.fn.synID(1, 1, 1))
    assert(vim.bo.filetype == filetype, name)
    assert(highlight == vim.fn.synIDtrans(vim.fn.hlID(group)), name .. ' is not highlighted')
    assert(vim.bo.commentstring:gsub(' ', '') == comment:gsub(' ', ''), name .. ': ' .. vim.bo.commentstring)
  end
end)

test('an error appears while typing, after accents, and its quick fix clears it', function()
  assert(open('lights.wgsl').root_dir == project)
  vim.fn.setline(3, '    /* é😀 */ colour: vec3ff,')
  expect(problems, '3:26 undefined-name')
  vim.fn.cursor(3, 26)
  apply_action('Change to `vec3f`')
  expect(function()
    return problems():match('undefined%-name') or ''
  end, '')
  assert(vim.fn.getline(3) == '    /* é😀 */ colour: vec3f,')
end)

test('hover and :Shaderlens layout show a layout', function()
  open('lights.wgsl')
  vim.fn.cursor(1, 9)
  shows('lua vim.lsp.buf.hover()', 'size 128, align 16')
  shows('Shaderlens layout', '(padding)')
  shows('Shaderlens layout scalar', 'size 76')
end)

test(':Shaderlens view follows the cursor, and compares', function()
  open('lights.wgsl')
  vim.fn.cursor(1, 9)
  vim.cmd('Shaderlens view')
  local window = vim.fn.win_getid(2)
  local function current_row()
    local number = vim.api.nvim_win_get_cursor(window)[1]
    return vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(window), number - 1, number, true)[1]
  end
  expect(current_row, 'size 128, align 16')
  vim.fn.cursor(5, 5)
  vim.api.nvim_exec_autocmds('CursorMoved', {})
  expect(current_row, 'cone')
  vim.cmd('Shaderlens view scalar')
  expect(current_row, '! 48, size 8         28, size 8         cone')
  vim.api.nvim_win_close(window, true)
end)

test(':Shaderlens copy and the code action yank host code', function()
  local function yanked()
    return vim.fn.getreg('"')
  end
  open('lights.wgsl')
  vim.fn.cursor(3, 5)
  vim.cmd('Shaderlens copy glam')
  expect(yanked, 'pub colour: glam::Vec3,')
  ---@diagnostic disable-next-line: duplicate-set-field
  vim.ui.select = function(_, _, choose)
    choose('c')
  end
  apply_action('Copy')
  expect(yanked, 'typedef struct Light {')
end)

test('Slang gets its warnings and bindings, and follows the variant and the target', function()
  open('material.slang')
  expect(problems, 'E38010')
  shows('Shaderlens bindings', 'albedo')
  local function choose(command)
    local count = #notices
    vim.cmd('Shaderlens ' .. command)
    expect(function()
      return notices[count + 1] or ''
    end, command:match('%w+$'))
  end
  assert(vim.deep_equal(vim.fn.getcompletion('Shaderlens variant ', 'cmdline'), { 'default', 'coated' }))
  choose('variant coated')
  shows('Shaderlens layout', 'coat')
  choose('target hlsl')
  shows('Shaderlens layout', 'd3d-cbuffer')
  choose('target default')
  shows('Shaderlens layout', 'std140')
end)

test(':Shaderlens expand shows what a macro becomes', function()
  vim.fn.writefile({ '#define TWICE(x) (2 * x)', 'float f() { return TWICE(3); }' }, project .. '/twice.hlsl')
  open('twice.hlsl')
  vim.fn.cursor(2, 21)
  shows('Shaderlens expand', '(2 * 3)')
end)

test(':Shaderlens config names the compiler', function()
  open('material.slang')
  shows('Shaderlens config', 'slangc')
end)

test('a shader in a string is checked, and has hover', function()
  vim.fn.writefile({ 'f(/* wgsl */ `struct S { a: vec3f, b: vce2f }`);' }, project .. '/draw.js')
  open('draw.js')
  expect(problems, '1:39 undefined-name')
  vim.fn.cursor(1, 30)
  shows('lua vim.lsp.buf.hover()', 'vec3')
end)

test('SPIR-V assembly is validated', function()
  open('convert.spvasm')
  expect(problems, '11:')
end)

test('a host struct is checked from both files, and gets nothing but that', function()
  open('lights.wgsl')
  expect(problems, '3:5 host-mismatch: `colour` is at 4 in Rust and at 16 in WGSL')
  local client = open('gpu.rs')
  expect(problems, '5:9 host-mismatch')
  assert(not client:supports_method('textDocument/formatting', vim.api.nvim_get_current_buf()))
  vim.fn.cursor(5, 9)
  apply_action('Add 12 bytes')
  expect(problems, '')
  open('lights.wgsl')
  expect(problems, '')
end)

test('an unnamed buffer never gets the edits of another', function()
  local function unnamed(text)
    vim.cmd('noswapfile new')
    vim.fn.setline(1, text)
    vim.bo.filetype = 'wgsl'
    vim.wait(500, function()
      return #vim.lsp.get_clients({ bufnr = 0 }) > 0
    end)
    return vim.api.nvim_get_current_buf()
  end
  local first, second = unnamed('const  a=1;'), unnamed('const    longer   =   2;')
  vim.lsp.buf.format({ bufnr = first })
  assert(vim.fn.getbufline(first, 1)[1] == 'const a = 1;')
  assert(#vim.lsp.get_clients({ bufnr = second }) == 0)
  vim.api.nvim_buf_delete(first, { force = true })
  vim.api.nvim_buf_delete(second, { force = true })
end)

test(':checkhealth finds the program, and :help its page', function()
  vim.cmd('silent checkhealth shaderlens')
  expect(function()
    return table.concat(vim.fn.getline(1, '$'), '\n')
  end, 'at ' .. scratch .. '/bin/shaderlens')
  vim.cmd.help(':Shaderlens-layout')
  assert(vim.endswith(vim.api.nvim_buf_get_name(0), 'doc/shaderlens.txt'))
end)

test('it installs as the manual says', function()
  local manual = table.concat(vim.fn.readfile(plugin .. '/../../docs/editors.md'), '\n')
  local steps = assert(manual:match('## Neovim.-```sh\n(.-)```'))
  local options = { cwd = plugin .. '/../..', env = { HOME = scratch .. '/home' } }
  assert(vim.system({ 'sh', '-ec', steps }, options):wait().code == 0)
  local report = 'lua vim.wait(60000, function() return #vim.diagnostic.get(0) > 0 end) io.write(#vim.diagnostic.get(0))'
  local run = vim.system({ vim.v.progpath, '--headless', '-n', project .. '/convert.spvasm', '+' .. report, '+qall!' }, {
    clear_env = true,
    env = { HOME = scratch .. '/home', PATH = vim.env.PATH },
  }):wait()
  assert(run.stdout == '1', vim.inspect(run))
end)

for _, client in ipairs(vim.lsp.get_clients()) do
  client:stop(true)
end
io.stdout:write(('Neovim: %d failed\n'):format(failures))
vim.cmd.cquit({ count = failures > 0 and 1 or 0, bang = true })
