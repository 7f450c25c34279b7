vim.api.nvim_create_autocmd({ "BufRead", "BufNewFile" }, { pattern = "*.puz", command = "set filetype=puz" })

local client
vim.api.nvim_create_autocmd("FileType", {
  pattern = "puz",
  callback = function()
    vim.bo.commentstring = "# %s"
    vim.bo.omnifunc = "v:lua.vim.lsp.omnifunc"
    local server = { name = "puzzler", cmd = { "puzzler", "lsp" } }
    if vim.lsp.start then
      vim.lsp.start(server)
    else -- Neovim 0.7
      client = client or vim.lsp.start_client(server)
      vim.lsp.buf_attach_client(0, client)
    end
  end,
})
