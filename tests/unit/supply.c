/* Whose node a name is, and which family a workflow is for. */
#include "base/file.h"
#include "base/text.h"
#include "graph/filename.h"
#include "graph/provider.h"
#include "literals.h"
#include "supply/family.h"
#include "tap.h"

static bool
resembles(const char *type, const char *own)
{
	struct list ours = text_split(own, ","), core = text_split("LoadImage,ImageScale,LossGraphNode", ",");

	return name_resembles(type, &ours, &core);
}

static void
test_resemblance(void)
{
	ok(resembles("SuiteNegative", "SuiteInvert"), "a first word that the pack's nodes share");
	ok(resembles("VHS_Gone", "VHS_LoadVideo,VHS_Combine,Other"), "a prefix");
	ok(resembles("Gone+", "ImageFlip+,MaskBlur+"), "a suffix");
	ok(resembles("DetailDemon", "DetailDaemon,Sigmas,Lying"), "a near spelling");
	ok(!resembles("ImageComparer", "ImageGlow,ImageGrain"),
	   "no word that ComfyUI's own nodes begin with");
	ok(!resembles("SetNode", "GlowNode,GrainNode"), "nor one that they end with");
	ok(!resembles("Suitable", "SuiteInvert"), "nor a part of a word");
}

static const char *
family(const char *nodes)
{
	json *rows = json_load("lib/share/server/ct_witness/stand_ins/families.json");
	struct family_guess guess = family_of_workflow(rows, parse(strf("{%s}", nodes)), NULL);

	return guess.unknown ? strf("unknown %s", guess.unknown) : guess.name;
}

#define NODE(id, type, inputs) "'" #id "':{'class_type':'" type "','inputs':{" inputs "}}"
#define CHECKPOINT(name) NODE(1, "CheckpointLoaderSimple", "'ckpt_name':'" name ".safetensors'")

static void
test_families(void)
{
	is(family(CHECKPOINT("mine")), "sd15", "with no sign, SD 1.5");
	is(family(CHECKPOINT("juggernautXL")), "sdxl", "a checkpoint's name");
	is(family(CHECKPOINT("flux_xlabs")), "flux", "its longest sign");
	is(family(CHECKPOINT("pixl") "," NODE(2, "DualCLIPLoader", "'type':'flux'")), "flux",
	   "the encoder's type outweighs it");
	is(family(CHECKPOINT("z_image") "," NODE(2, "CLIPLoader", "'type':'stable_diffusion'")), "z_image",
	   "unless that is the default");
	is(family(CHECKPOINT("mine") "," NODE(2, "WanImageToVideo", "")), "wan", "a node of the family");
	is(family(NODE(2, "CLIPLoader", "'type':'mochi'")), "unknown mochi", "an encoder of no known family");
	is(family(CHECKPOINT("mine") "," NODE(2, "EmptyLatentAudio", "")), "unknown EmptyLatentAudio",
	   "or a latent");
}

int
main(void)
{
	test_resemblance();
	test_families();
	is(file_name_in("C:\\me\\clip space/a.png [input]"), "a.png", "a file's own name");
	return tap_done();
}
