"""The CSS of screens: reading stylesheets, and working out each node's style from them."""
