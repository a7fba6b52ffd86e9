/* Whose node a name is, and which family a workflow is for. */
#include "base/file.h"
#include "base/filename.h"
#include "base/home.h"
#include "base/text.h"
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
	struct family_guess guess = family_of_workflow(parse(strf("{%s}", nodes)), NULL);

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
	is(family(CHECKPOINT("mine") "," NODE(2, "ApplyPulidFlux", "")), "flux", "a word in a node's name");
	is(family(CHECKPOINT("sdxl") "," NODE(2, "QwenA", "") "," NODE(3, "QwenB", "") "," NODE(
	       4, "QwenC", "") "," NODE(5, "QwenD", "") "," NODE(6, "QwenE", "")),
	   "sdxl", "which never outweighs the checkpoint");
	is(family(CHECKPOINT("wan2.1") "," NODE(2, "ModelSamplingSD3", "")), "wan",
	   "a node that is named for a family with no stand-in may serve another");
}

static void
test_family_of_node(void)
{
	json *info = parse("{'Cache':{'category':'KJNodes/wan'},'FluxCache':{'category':'SDXL'}}");

	is(family_of_node(info, "ApplyPulidFlux").name, "flux", "a node's name tells its family");
	is(family_of_node(info, "Cache").name, "wan", "or else its category");
	is(family_of_node(info, "FluxCache").name, "flux", "the name comes first");
	ok(!family_of_node(info, "Blur").name && !family_of_node(info, "Blur").unknown, "most have none");
	is(family_of_node(info, "LTXVEnhance").unknown, "LTX", "a family that has no stand-in");
	ok(!family_of_node(info, "ChromaFluxPatch").name, "is not given another's, whose name it holds");
	is(family_of_node(info, "FLUX.2 Patch").name, "flux2", "the longest name wins");
	for (const char *const *name = WORDS("MagicWand", "ChromaticShift", "CSVData", "InfluxWriter"); *name;
	     name++)
		ok(!family_of_node(info, *name).name && !family_of_node(info, *name).unknown,
		   strf("%s names no family", *name));
	info = parse("{'FluxBoost':{'python_module':'custom_nodes.flux2-tools'},'WanBoost':{'python_module':'"
	             "custom_nodes.flux2-tools'}}");
	is(family_of_node(info, "FluxBoost").name, "flux2", "the pack's name tells which Flux a node means");
	is(family_of_node(info, "WanBoost").name, "wan", "but overrules no other family");
}

static void
test_family_of_encoder(void)
{
	json *flux = parse("{'clip_name':'a','type':'flux'}");

	is(family_of_encoder(flux, "clip_l.safetensors", "sdxl"), "flux", "an encoder follows its loader");
	is(family_of_encoder(flux, "umt5.safetensors", "wan"), "wan", "but not against its own name");
	is(family_of_encoder(parse("{'type':'stable_diffusion'}"), "a.safetensors", "z_image"), "z_image",
	   "nor to the loader's default");
}

int
main(void)
{
	home_locate("bin/ct-supply");
	test_resemblance();
	test_families();
	test_family_of_node();
	test_family_of_encoder();
	is(file_name_in("C:\\me\\clip space/a.png [input]"), "a.png", "a file's own name");
	return tap_done();
}
