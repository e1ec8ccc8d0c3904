"""The dashboard, its reports and its command line."""
