/* Whose node a name is, and which family a workflow is for. */
#include "base/file.h"
#include "base/filename.h"
#include "base/home.h"
#include "base/text.h"
#include "graph/provider.h"
#include "literals.h"
#include "smoke/node_families.h"
#include "supply/family.h"
#include "supply/templates.h"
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
	is(family(CHECKPOINT("mine") "," NODE(2, "WanImageToVideo", "")), "wan2", "a node of the family");
	is(family(NODE(2, "CLIPLoader", "'type':'mochi'")), "mochi",
	   "an encoder's type that is a family's name");
	is(family(NODE(2, "CLIPLoader", "'type':'novel'")), "unknown novel", "an encoder of no known family");
	is(family(CHECKPOINT("mine") "," NODE(2, "EmptyNovelLatent", "")), "unknown EmptyNovelLatent",
	   "or a latent");
	is(family(CHECKPOINT("kolors_v1")), "unknown Kolors", "or a main file");
	is(family(CHECKPOINT("mine") "," NODE(2, "ApplyPulidFlux", "")), "flux", "a word in a node's name");
	is(family(CHECKPOINT("sdxl") "," NODE(2, "QwenA", "") "," NODE(3, "QwenB", "") "," NODE(
	       4, "QwenC", "") "," NODE(5, "QwenD", "") "," NODE(6, "QwenE", "")),
	   "sdxl", "which never outweighs the checkpoint");
	is(family(CHECKPOINT("wan2.1") "," NODE(2, "ModelSamplingSD3", "")), "wan2",
	   "a node that is named for one family may serve another");
}

static void
test_family_of_node(void)
{
	json *info = parse("{'Cache':{'category':'KJNodes/wan'},'FluxCache':{'category':'SDXL'}}");

	is(family_of_node(info, "ApplyPulidFlux").name, "flux", "a node's name tells its family");
	is(family_of_node(info, "Cache").name, "wan2", "or else its category");
	is(family_of_node(info, "FluxCache").name, "flux", "the name comes first");
	ok(!family_of_node(info, "Blur").name && !family_of_node(info, "Blur").unknown, "most have none");
	is(family_of_node(info, "LTXVEnhance").name, "ltxv", "a name that runs on into \"video\"");
	is(family_of_node(info, "KolorsSampler").unknown, "Kolors", "a family that has no stand-in");
	ok(!family_of_node(info, "KolorsFluxPatch").name, "is not given another's, whose name it holds");
	is(family_of_node(info, "FLUX.2 Patch").name, "flux2", "the longest name wins");
	for (const char *const *name = WORDS("MagicWand", "ChromaticShift", "CSVData", "InfluxWriter"); *name;
	     name++)
		ok(!family_of_node(info, *name).name && !family_of_node(info, *name).unknown,
		   strf("%s names no family", *name));
	info = parse("{'FluxBoost':{'python_module':'custom_nodes.flux2-tools'},'WanBoost':{'python_module':'"
	             "custom_nodes.flux2-tools'}}");
	is(family_of_node(info, "FluxBoost").name, "flux2", "the pack's name tells which Flux a node means");
	is(family_of_node(info, "WanBoost").name, "wan2", "but overrules no other family");
}

static void
test_family_of_file(void)
{
	static const char *const files[][2] = {
	    {"flux1-dev", "flux"},
	    {"flux2_dev_fp8mixed", "flux2"},
	    {"flux-2-klein-base-9b", "flux2_klein"},
	    {"flux-2-klein-base-4b-fp8", "flux2_klein_4b"},
	    {"wan2.2_fun_control_5B_bf16", "wan2_5b"},
	    {"wan2.1_t2v_1.3B", "wan2"},
	    {"ltx-video-2b-v0.9", "ltxv"},
	    {"ltx-2b", "ltxv"},
	    {"ltx-2-19b-dev", "ltx2"},
	    {"ltx-2.3-22b", "ltx2_3"},
	    {"sd3.5_large", "sd3"},
	    {"acestep_v1.5_xl_base", "ace_step_15"},
	    {"ace_step_v1_3.5b", "ace_step"},
	    {"animagineXL40", "sdxl"},
	    {"anima-base-v1.0", "anima"},
	    {"realvisxlV40", "sdxl"},
	    {"pid_flux1_1024", "pid"},
	    {"chromatic_dreams", NULL},
	};

	for (size_t i = 0; i < COUNT(files); i++)
		is(text_or(family_of_file(files[i][0]).name, "none"), text_or(files[i][1], "none"),
		   files[i][0]);
}

static void
test_family_of_encoder(void)
{
	is(family_of_encoder(parse("{'clip_name':'a','type':'flux'}"), "sdxl"), "flux",
	   "an encoder follows its loader");
	is(family_of_encoder(parse("{'type':'stable_diffusion'}"), "z_image"), "z_image",
	   "but not to the loader's default");
}

#define SCHEMAS                                                                                              \
	"{'UNETLoader':{'input':{'required':{'unet_name':[[]]}},'output':['MODEL']},"                        \
	"'CLIPLoader':{'input':{'required':{'clip_name':[[]],'type':[['a']]}},'output':['CLIP']},"           \
	"'Encode':{'input':{'required':{'clip':['CLIP']}},'output':['CONDITIONING']},"                       \
	"'EmptyRoundLatent':{'input':{'required':{'radius':['INT']}},'output':['LATENT']},"                  \
	"'Sample':{'input':{'required':{'model':['MODEL'],'sampler_name':[['a']]}},'output':['LATENT']}}"

static const char *
loader(const char *type, const char *output, int link, const char *folder, const char *file, const char *more)
{
	return strf("{'id':%d,'type':'%s','outputs':[{'type':'%s','links':[%d]}],'widgets_values':['%s."
	            "safetensors'%s],"
	            "'properties':{'models':[{'name':'%s.safetensors','directory':'%s'}]}}",
	            link, type, output, link, file, more, file, folder);
}

static void
learn(const char *main_file, const char *encoder_type, const char *others)
{
	template_learn(
	    parse(
	        strf("{'nodes':[%s,%s,%s,{'id':4,'type':'Encode','inputs':[{'name':'clip','link':3}]}%s]}",
	             loader("UNETLoader", "MODEL", 1, "diffusion_models", main_file, ""),
	             loader("CLIPLoader", "CLIP", 2, "text_encoders", "rewriter", ",'stable_diffusion'"),
	             loader("CLIPLoader", "CLIP", 3, "text_encoders", "reader", strf(",'%s'", encoder_type)),
	             others)),
	    parse(SCHEMAS));
}

static void
test_templates(void)
{
	learn("novel3_base", "flux2",
	      ",{'id':5,'type':'EmptyRoundLatent'},{'id':6,'type':'Sample','widgets_values':['heun']},"
	      "{'id':7,'type':'ReferenceLatent'}");
	is(family_of_name("Novel3Patch").name, "novel3", "a template adds a family that has no row");
	is(json_string(template_source("novel3", "MODEL"), "class_type"), "UNETLoader", "with its loader");
	is(template_encoder("novel3", 0), "reader.safetensors", "the encoder that reads the prompt");
	is(template_latent("novel3"), "EmptyRoundLatent", "its latent");
	is(json_string(json_get(template_source("novel3", "SAMPLER"), "inputs"), "sampler_name"), "heun",
	   "and its sampler");
	ok(template_has_reference("novel3") && !template_has_reference("flux"),
	   "most of them edit a picture");
	is(family(CHECKPOINT("novel3_mine") "," NODE(2, "CLIPLoader",
	                                             "'type':'flux2'") "," NODE(3, "Flux2Scheduler", "")),
	   "novel3", "among the families of an encoder's type, the main file decides");
	learn("z_image_turbo", "lumina2", "");
	is(family_of_encoder(parse("{'type':'lumina2'}"), "z_image"), "z_image",
	   "a type may serve another family than its name's");
	learn("krea2", "krea2",
	      strf(",%s", loader("UNETLoader", "MODEL", 8, "diffusion_models", "lotus", "")));
	ok(!template_source("krea2", "MODEL"), "a template with two families teaches nothing");
	is(template_latent("krea2"), "EmptyLatentImage", "without one, the latent is the usual one");
	ok(template_has_text("mochi") && !template_has_text("hunyuan3d"),
	   "and the row tells of a text encoder");
}

static void
test_reading(void)
{
	is(family_by_reading(parse("{'families':{'chroma':['a','b'],'flux':['a','b'],'sdxl':['a']}}")),
	   "flux", "the first family whose network has the most of what a node reads");
	ok(!family_by_reading(parse("{'families':{'flux':['a'],'sd15':['a']}}")),
	   "none if the usual one has as much");
}

int
main(void)
{
	home_locate("bin/ct-supply");
	test_resemblance();
	test_families();
	test_family_of_node();
	test_family_of_file();
	test_family_of_encoder();
	test_templates();
	test_reading();
	is(file_name_in("C:\\me\\clip space/a.png [input]"), "a.png", "a file's own name");
	return tap_done();
}
