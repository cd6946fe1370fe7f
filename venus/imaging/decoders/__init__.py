"""One module for each family of formats. `venus.imaging.formats` picks among them."""
