#include "run/simulated_gpu.h"

#include "run/step.h"

bool
simulated_gpu_is_due(void)
{
	static const json *registration;
	const struct step *step = step_in_hand();

	if (step && step->level == LEVEL_REGISTRATION)
		return json_flag(step->facts, LOADS_ONLY_ON_GPU);
	if (!registration)
		registration = step_load(LEVEL_REGISTRATION).facts;
	return (step && step->level == LEVEL_GPU) || json_flag(registration, LOADS_ONLY_ON_GPU);
}
