// Only a frame would load this.
window.framed = true;
