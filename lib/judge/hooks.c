#include "judge/hooks.h"

#include "base/text.h"

static const struct {
	const char *hook, *check;
	bool sees_blocks;
} hooks[] = {
    {"execution.PromptExecutor.execute", "what nodes do as they run, and a dead worker", true},
    {"execution.execute", "blocked outputs and malformed results", true},
    {"execution.get_output_data", "blocked outputs", true},
    {"execution.get_output_from_returns", "nodes that return no result", false},
    {"execution.merge_result_data", "short and malformed results", false},
    {"execution._async_map_node_over_list",
     "changed inputs, hooks, what nodes leave changed, and an IS_CHANGED that raises", false},
    {"torch.serialization._open_zipfile_writer", "where torch.save writes", false},
};

char *
hook_describe_loss(const char *hook)
{
	const char *check = "some of what nodes do";

	for (size_t i = 0; i < COUNT(hooks); i++)
		if (same(hooks[i].hook, hook))
			check = hooks[i].check;
	return strf("%s: the witness does not fit this ComfyUI's %s", check, hook);
}

bool
hooks_miss_blocks(const json *unfit)
{
	for (size_t i = 0; i < COUNT(hooks); i++)
		if (hooks[i].sees_blocks && json_includes(unfit, hooks[i].hook))
			return true;
	return false;
}
