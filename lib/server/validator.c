#include "server/validator.h"

#include <stdlib.h>

#include "base/file.h"
#include "run/plan.h"
#include "run/rundir.h"
#include "server/witness_query.h"

json *
validator_ask(const char *job, const char *prompt_text)
{
	struct buf extra_data = {0};

	file_read(job_path(job, "extra_data.json"), JSON_MAX_BYTES, &extra_data);
	char *body =
	    strf("{\"extra_data\":%s,\"prompt\":%s}", extra_data.data ? extra_data.data : "{}", prompt_text);
	json *answer = witness_query("/ct/validate", body,
	                             (struct patience){plan()->timeout, "[test.workflows] timeout"});
	free(body);
	buf_free(&extra_data);
	return answer;
}
