window.imported = true; // finds global-write
