# Put before each assertion, so that it cannot hold for want of what it is about.

def ct_missing: "it reads a value that is not there";
def ct_present: if . == null then error(ct_missing) else . end;

# In a search, what lacks the value is not what is sought.
def ct_sought(test): try test catch (if . == ct_missing then false else error(.) end);
def select(test): if ct_sought(test) then . else empty end;
def any(values; test): [values | ct_sought(test)] | any;
def any(test): any(.[]; test);

def ct_all: if length == 0 then error("all has nothing to check") else all end;
def all: ct_all;
def all(test): map(test) | ct_all;
def all(values; test): [values | test] | ct_all;
