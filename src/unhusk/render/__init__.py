"""Write a page's chosen blocks as text, Markdown or HTML."""
