"""The course as a static JupyterLite site, whose Python runs in the student's browser."""
