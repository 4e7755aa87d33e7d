-- A session in Neovim, for editors.real.ts. It writes what it saw to seen.json.
local seen = {}

local function keys(typed)
  vim.api.nvim_feedkeys(vim.keycode(typed), "mtx", false)
end

local function wait_for(what, is_done)
  assert(vim.wait(60000, is_done, 20), "Timed out waiting for " .. what .. ": " .. vim.inspect(vim.diagnostic.get()))
end

local function finding(rule)
  return vim.iter(vim.diagnostic.get(0)):find(function(found) return found.code == rule end)
end

local function wait_for_finding(rule)
  wait_for(rule, function() return finding(rule) ~= nil end)
  return finding(rule)
end

local function open(path)
  vim.cmd.edit(path)
  wait_for("the server", function() return #vim.lsp.get_clients({ bufnr = 0, name = "skillz" }) == 1 end)
end

local function journey()
  open("skills/bread/SKILL.md")
  keys("Go😀 Read [it](references/Guide.md).<Esc>")
  local wrong_case = wait_for_finding("ref-case")
  seen.marked = vim.api.nvim_buf_get_text(0, wrong_case.lnum, wrong_case.col, wrong_case.end_lnum, wrong_case.end_col, {})
  vim.lsp.buf.code_action({ apply = true })
  wait_for("the fix", function() return finding("ref-case") == nil end)
  seen.fixed = vim.api.nvim_get_current_line()

  keys("2G0K")
  wait_for("the hover", function() return vim.b.lsp_floating_preview ~= nil end)
  seen.hover = vim.fn.getbufline(vim.fn.winbufnr(vim.b.lsp_floating_preview), 1, "$")

  keys("ouser-i<Esc>")
  local place = { textDocument = vim.lsp.util.make_text_document_params(), position = { line = 2, character = 6 } }
  local _, answer = next(vim.lsp.buf_request_sync(0, "textDocument/completion", place, 60000))
  local item = vim.iter(answer.result):find(function(one) return one.label == "user-invocable" end)
  vim.lsp.util.apply_text_edits({ item.textEdit }, vim.api.nvim_get_current_buf(), "utf-16")
  keys("Afalse<Esc>")
  vim.cmd.write()

  keys("G$4h")
  vim.lsp.buf.definition()
  wait_for("the jump", function() return vim.fn.expand("%:t") ~= "SKILL.md" end)
  seen.jumped_to = vim.fn.expand("%:.")
  keys("GoSee [more](more.md).<Esc>")
  seen.in_reference = wait_for_finding("ref-missing").message

  open("skills/bread/SKILL.test.yaml")
  keys("Gotrigering: {}<Esc>")
  seen.in_tests = wait_for_finding("test-spec").message

  open(".claude-plugin/plugin.json")
  keys("$i,<Esc>")
  seen.in_manifest = wait_for_finding("plugin-json").message

  open(".skillkitrc.json")
  keys('a"lnit": {}<Esc>')
  seen.in_config = wait_for_finding("bad_config").message
  seen.servers = #vim.lsp.get_clients()
end

local _, failure = pcall(journey)
seen.failure = failure
vim.fn.writefile({ vim.json.encode(seen) }, "seen.json")
vim.cmd("qall!")
