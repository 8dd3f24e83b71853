"""Writing questions on the site: paste or upload, preview, publish, edit and withdraw."""
