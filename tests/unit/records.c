/* The records that several files read: what is loaded and saved again is what was stored. */
#include "literals.h"
#include "run/installation.h"
#include "tap.h"

#define TREE                                                                                                 \
	"'comfyui_dir':'/c','comfyui_version':'0.3.1','comfyui_commit':null,'custom_nodes_dir':'/c/n',"      \
	"'pack_dir':'/c/n/p','server_args':['--x'],'dependencies':['d']"
#define VERSIONS                                                                                             \
	"'python_version':'3.12.1','torch_triple':{'torch':'2.9','torchvision':'0.24','torchaudio':null}"
#define PYTHON                                                                                               \
	"'python':'/v/python'," VERSIONS ",'packages_before':{'a':'1'},'packages':{'a':'2'},"                \
	"'pack_changed_environment':true"
#define SETTINGS "'server_env':{'PATH':'/v'},'env_vars':['KEY']"

static void
installation_comes_back(const char *stored, const char *claim)
{
	json *saved = json_new_object();

	installation_save(saved, installation_load(parse(stored)));
	is(json_text(saved), json_text(parse(stored)), claim);
}

static void
test_installation(void)
{
	installation_comes_back("{" TREE "}", "an install that ended early");
	installation_comes_back("{" TREE ",'mode':'cached'," PYTHON ",'built_folders':['x/'],"
	                        "'reads_pack_files':true," SETTINGS
	                        ",'node_map':'/m','frontend_version':'1.2'}",
	                        "an install into our own environment");
	installation_comes_back("{" TREE ",'mode':'existing'," PYTHON "," SETTINGS
	                        ",'frontend_version':'1.2'}",
	                        "an install with --python");
	installation_comes_back("{'mode':'attach','comfyui_version':'0.3.1'," VERSIONS
	                        ",'frontend_version':null}",
	                        "an attached server");
	ok(!installation_load(NULL)->pack_dir && installation_load(NULL)->mode == INSTALL_UNFINISHED,
	   "no facts give empty fields");
}

int
main(void)
{
	test_installation();
	return tap_done();
}
