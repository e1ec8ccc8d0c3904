"""The words that the rules know, as regular expressions. To teach the reader another wording, add it here."""

import re

_BETWEEN_WORDS = re.compile(r"(?<=.)[(（\[].*[)）\]]$|[\s_.:：、?？-]+|(?<=[a-z])(?=[A-Z])")
ITEM_NUMBER = re.compile(r" ?\d+[a-z]?$")


def plain_name(heading: str) -> str:
    """A heading as the rules see it: "PassengerId" and "passenger_id" are "passenger id", and units go."""
    return _BETWEEN_WORDS.sub(" ", heading).strip().lower()


PLATFORM_NAMES = (
    "(start|end|recorded) date|status|ip ?address|progress|duration|finished|response id|recipient .*|external .*"
    "|location (latitude|longitude)|distribution channel|user language|q recaptcha score|q total ?duration"  # Qualtrics
    "|.* (first click|last click|page submit|click count)"
    "|提交答卷时间|所用时间|来源|来源详情|来自 ?ip|总分"
    "|(开始|结束|提交)(答题)?时间|(答题|作答总?)(时[长间]|用时)"  # 问卷星, 腾讯问卷
    "|timestamp|时间戳记?|得分|email( address)?|username|(total )?score|(start|completion) time"  # Google, Microsoft
    "|total points|(respondent|collector) id"  # SurveyMonkey
    "|submitdate|lastpage|seed|interviewtime"  # LimeSurvey
)
EXPORT_NAMES = (
    "response id|respondent id|recorded date|completion time|timestamp|submitdate"
    "|时间戳记?|提交(答卷)?时间|开始答题时间|作答总?时长"
)
_ON_A_MAP = r"(coo(rd\w*)?|utm|point|gps|pos|map|centroid|km|wgs ?84|坐标)"
_DEGREES = "( dd| deg| [nsew]| wgs ?84)?"
LATITUDE = f"(.* )?(lat|latitude|northing|y ?{_ON_A_MAP}|{_ON_A_MAP} ?[yn]){_DEGREES}|.*纬度|北纬|纵坐标"
LONGITUDE = f"(.* )?(lon|long|lng|longitude|easting|x ?{_ON_A_MAP}|{_ON_A_MAP} ?[xe]){_DEGREES}|.*经度|东经|横坐标"
GRID_X, GRID_Y = "(.* )?x|e|east", "(.* )?y|n|north"  # coordinates only if the numbers are as large as a grid's
FEATURE_HEADINGS = (
    r"(gene|probe|transcript|protein|peptide|feature|#?otu|asv|taxon|metabolite|compound|lipid|mirna)s?"
    r"( ?(set )?(id|name|symbol)s?)?|id ref|(基因|代谢物|蛋白|化合物)(名称?|id)?"
    r"|indicators?( name)?|variables?|指标(名称)?|变量"
)
BAND_HEADINGS = "(wave ?(length|number)s?|raman shift|波长|波数).*|nm|cm 1|1/cm"
AXIS_HEADINGS = f"(gene|feature|otu) ?id|(row )?m/?z|{BAND_HEADINGS}"
SURE_FEATURE_FACTS = "(row |average )?(m/?z|retention time)|chr|chromosome|strand|base mean|保留时间|质荷比|染色体"
FEATURE_LABELS = r"(?i)ens[a-z]*[gtp]\d+.*|(otu|asv|gene|probe|protein|metabolite)[ _]?\d+|.*\d_(._)?at|cg\d{8}"
SAMPLE_FILES = r".*( (mzml|mzxml|raw|bam|cel)|peak (area|height)).*|(lfq intensity|intensity|abundance|fpkm|tpm) .*"
SAMPLE_NAMES = r"(gsm|srr|err)\d+|tcga .*|(.* )?(control|ctrl|treated|wt|ko|qc|sample|rep|tumou?r|样[品本]|对照) ?\d+"
FEATURE_FACTS = (
    r"(row |average |med )?(m/?z|rt|retention (time|index)|ri|mass|mol\w* weight|mw|charge|ccs)( ?(med|min|max))?"
    r"|(gene |transcript |effective |sequence )?length|start|end|stop|chr|chrom\w*|strand|position|gc( content)?"
    r"|base mean|log2? ?(fc|fold change)|fold change|(adj )?[pq] ?(val(ue)?|adj)|fdr|(unique )?peptides"
    r"|coverage|npeaks|s/n.*|fill %|entrez.*|保留时间|质荷比|分子量|(基因)?长度|(起始|终止)位置|染色体"
)
TIME_NAMES = (
    r"(.* )?(year|yr|jahr|année|annee|año|ano|anno|date|datum|timestamp|datetime)|time|time period|period"
    r"|年|.*年份.*|.*年度|时间|时期|.*日期.*"
)
DATE_NAMES = "(.* )?(date|timestamp)|.*日期"
DATE_CELLS = (
    r"(?i)^(FY ?|Q[1-4] ?)?(1[89]|20)\d\d(年|年度| \[YR\d+\]|[-/ ]?[QHM]?\d\d?([-/]\d\d?)?|年\d\d?月)?$"
    r"|^\d\d?/\d\d?/\d{4}$"
)
UNREAD_NUMBERS = r"^\W{0,2}\d+(\.\d+([^.\d].*)?| ?[(\[]\d.*|[:'′分]\d\d?([.:]\d+)?[\"″秒]?)$"
STEP_NAMES = "wave|round|visit|week|time|time ?point|period|t|期|轮次"
GROUP_NAMES = (
    r"(.* )?(class|group|grp|cluster|species|cultivar|variety|category|type|label|target|batch)( (no|number|code))?"
    r"|.*(批次|类别|类型|组别|分组|分类|品种|组号|类号)|[组类]"
)
CATEGORY_NAMES = (
    r"(.* )?(gender|sex|race|ethnic(ity)?|nationality|religion|marital|occupation|status|department|faculty|industry)"
    r"|(region|country|state|province|city|district|zone|area code|site|location|origin|habitat|land ?(use|cover)"
    r"|hand|source|educ?(ation)?( level)?|degree|major|job|employment|sector|brand|language|smok(er|ing)|married"
    r"|treatment|trt|condition|diagnosis|outcome|genotype|breed|strain|season|block|rep(licate)?|g)"
    r"|.*(性别|民族|职业|行业|部门|专业|学院|年级|班级|学历|文化程度|教育程度|地区|区域|省份|城乡|户[籍口]|处理|产地)[是为]?"
    r"|.*(婚姻|政治面貌).*|是否.*"
)
REMARK_NAMES = "(.* )?(comment|suggestion|remark|note)s?( .*)?|.*(建议|意见|备注).*"
ID_NAMES = (
    "(.* )?(id|code|zip|zipcode|postcode|fips)|id .*|unnamed 0|(row|sample|user|subject|patient)id"
    "|.*(编号|序号|代码|编码|学号|工号|证号|邮编|样[本品]号|[^ -~]id)"
)
SERIAL_NAMES = (
    "#|nr|n°|nº|obs|observation|row|case|sample|subject|patient|participant|respondent|student|individu"
    "|rownames|样本|样品"
)
COVER_SHEETS = "code ?book|(data )?dictionary|legend|meta ?data|read ?me|notes?|.*(说明|字典)"

# Labels of rows, which are matched without their spaces.
SUBTOTAL = "sub-?totals?|.*小计"
TOTAL = (
    "(grand|overall)?totals?(général|general)?|sum|summe|gesamt|insgesamt|ensemble|totale"
    "|.{0,3}(合计|总计|总和|共计)|全[国省市](平均)?"
)
MAYBE_TOTAL = "total.*|.*total|all.*|overall|world|national|.*(合计|总计|汇总)|全.{1,2}"
MEAN = "(national|overall|grand|total|sample)?(mean|average|avg)|.{0,3}(平均[值数分]?|均值)|moyenne|mittelwert"
EXTREME = "min(imum)?|max(imum)?|最[大小高低][值分]"
SPREAD = "sd|std(dev)?|stdev|standarddeviation|variance|median|n|count|cv|%?rsd|sem?|range|标准差|方差|中位数|变异系数"
CODES = (
    "transform(ation)?s?|t?codes?|(series|variable|item|indicator)(id|code)|factors|weights?|direction|units?"
    "|pointspossible|满分|lo[dq]|mdl|detectionlimit|权重|(指标)?(方向|属性|类型|代码)|单位|检出限"
)
PARTS = "其中.*|ofwhich.*|median|中位数"
NAMED_MEAN = ".+average"
ROW_LABELS = "|".join([SUBTOTAL, PARTS, NAMED_MEAN, TOTAL, MAYBE_TOTAL, MEAN, EXTREME, SPREAD, CODES])
