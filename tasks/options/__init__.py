"""Every option, in the group of the first step that depends on it. Later tasks inherit the earlier groups."""
