"""A study's images and plates: from an upload to stored files, and changing them."""
