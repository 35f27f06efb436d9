"""From policy text to a syntax tree to a resolved policy. The only user of Lark."""
