# Put before each assertion, so that it cannot hold for want of what it is about.

def ct_present: if . == null and ($names_null | not) then error("it compares a missing value") else . end;

# Spelt with jq's own operators and its own all, before those are replaced.
def ct_equal($a; $b): $a == $b and ($a | ct_present | true);
def ct_differs(a; b): (a | ct_present) != (b | ct_present);
def ct_below(a; b): (a | ct_present) < (b | ct_present);
def ct_at_most(a; b): (a | ct_present) <= (b | ct_present);
def ct_all: if length == 0 then error("all has nothing to check") else all end;

# jq compiles its operators to calls of these.
def _equal(a; b): ct_equal(a; b);
def _notequal(a; b): ct_differs(a; b);
def _less(a; b): ct_below(a; b);
def _lesseq(a; b): ct_at_most(a; b);
def _greater(a; b): ct_below(b; a);
def _greatereq(a; b): ct_at_most(b; a);

def all: ct_all;
def all(test): map(test) | ct_all;
def all(values; test): [values | test] | ct_all;
