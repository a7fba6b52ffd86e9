#!/bin/sh
# Secrets during the install. Each holds "madeup".
# shellcheck source=tests/lib/install.sh
. "$(dirname "$0")/../lib/install.sh"

# Serve the folder "other" to those who know the password, until the check ends. Sets $address.
private_index() {
	"$python" "$root/tests/lib/wheel.py" other 'rare 1.0'
	"$python" -c 'import base64, http.server
class Handler(http.server.SimpleHTTPRequestHandler):
    def send_head(self):
        if self.headers["Authorization"] == "Basic " + base64.b64encode(b"me:madeup/77").decode():
            return super().send_head()
        self.send_error(401)
server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler)
print(server.server_port, flush=True)
server.serve_forever()' >port 2>/dev/null &
	# shellcheck disable=SC2064 # this process, not a later one
	trap "kill $!" EXIT
	within 10 test -s port
	address=127.0.0.1:$(cat port)/other
	export no_proxy=127.0.0.1
}

# index_pack PASSWORD
index_pack() {
	new_pack
	echo "extra_pip_indices = \"http://me:$1@$address\"" >>pack/comfy-test.toml
	put pack/requirements.txt rare
}

index_password() {
	private_index
	index_pack madeup%2F77
	installs 0
	imports rare
	json run/plan.json .extra_pip_indices "[\"http://$address\"]"
	refute grep -ra madeup run out err
	refute grep -ra --exclude-dir=private --exclude=comfy-test.toml madeup cache
	digests=$(jq -c .pack.contents run/plan.json && ls cache/bases)
	index_pack madeup-and-wrong
	ct-init pack
	equal "$(jq -c .pack.contents run/plan.json && ls cache/bases)" "$digests"
	rm -r cache/runs/*/private
	exits 2 ct-install
	has err 'run ct-init again'
}
check "an index's password is used, and is in no plan, log, record or digest" index_password

install_script() {
	new_pack
	put pack/install.py 'import os, sys' 'token = os.environ["HF_TOKEN"]' \
		'print("x" * (64 * 1024 - 9) + token)' 'sys.exit(f"refused {token}")'
	export HF_TOKEN=hf_madeup0123456789
	installs 1
	has run/steps/install.json 'refused [hidden-HF_TOKEN]'
	refute grep -ra madeup run out err
}
check "what install.py prints is masked, in a line of any length" install_script

done_testing
