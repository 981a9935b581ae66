"""The learned model: a page's outline, its features, and the network that scores its blocks."""
