"""Game UI: screens written in HTML and CSS, which are laid out and driven without a window."""
