"""One module a topic: its sentences, tables and figures, as blocks that the screen and the exports both render."""
