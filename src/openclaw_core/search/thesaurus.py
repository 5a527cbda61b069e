"""Everyday words for the same thing, and for kinds of a thing.

A line holds the words of one meaning. Those after a `>` are kinds or signs of it: a query for "pet"
may be after "poodle", but one for "poodle" is not after "parrot". Each entry is a single search
term, so a Chinese one has two characters. A word is left out if its stem is that of a common word
of another meaning, as "dating" is. An indented line continues the one above.
"""

ACTIONS = """
buy purchase acquire 购买 买了 采购 入手 > order shop
sell sale resell 出售 销售 卖了 卖掉
pay payment spend 支付 付款 付费 花费 > bill invoice charge fee
start begin launch commence kickoff 开始 启动 发起 开启
stop halt quit cease abort kill 停止 终止 中止 结束 停下
finish complete done accomplish conclude 完成 做完 结束 搞定
continue resume proceed 继续 恢复 接着
pause suspend hold 暂停 挂起
delay postpone defer reschedule late 推迟 延期 延迟 改期
cancel revoke withdraw unsubscribe 取消 撤销 退订
make create build generate produce craft 创建 生成 制作 新建 构建 建立
delete remove erase wipe discard purge drop destroy trash rm 删除 移除 清除 删掉 清理 清空
change modify edit alter update adjust revise tweak 修改 更改 改动 更新 调整 编辑 变更
replace swap substitute switch instead 替换 代替 替代 切换 换成
add append insert include attach 添加 新增 增加 加入 追加
fix repair mend resolve solve patch remedy 修复 解决 修理 修好 修正
break broken damage crash ruin wreck 损坏 破坏 坏了 崩溃 弄坏
check verify validate confirm inspect ensure 检查 验证 校验 确认 核实 核对
review audit examine assess evaluate critique 审查 审核 评审 评估 审计 复盘 回顾
test trial try attempt 测试 试验 尝试 实验
search find lookup locate seek query discover grep 搜索 查找 检索 查询 寻找 搜寻
get fetch retrieve obtain receive pull download 获取 取得 拿到 抓取 拉取 下载
send deliver transmit dispatch forward push 发送 发给 推送 投递 转发 发出
save store keep persist retain preserve 保存 存储 存放 保留 储存 存到
write record note log document jot 记录 写入 写下 记下 写到 写进
read load open parse 读取 阅读 加载 打开 解析
show display present render print view 显示 展示 呈现 查看 输出
hide conceal mask redact 隐藏 遮盖 脱敏
tell inform notify alert announce report warn 告诉 通知 告知 提醒 汇报 报告 告警
ask question inquire request prompt 询问 提问 请求 问题
answer reply respond response 回答 回复 答复 响应 回应
talk speak chat discuss conversation dialogue 聊天 对话 讨论 交谈 沟通 交流 会话
explain describe clarify elaborate 解释 说明 描述 介绍
suggest recommend advise advice propose tip 建议 推荐 提议
choose pick select decide opt choice decision 选择 决定 决策 挑选 选用
allow permit permission approve consent grant 允许 许可 授权 批准 同意 权限
forbid prohibit ban disallow never avoid 禁止 不要 不准 不得 严禁 避免 不能
refuse reject deny decline 拒绝 驳回
block prevent guard protect shield 阻止 防止 拦截 保护 屏蔽
need require must mandatory necessary prerequisite 需要 必须 要求 必需 务必
help support aid 帮助 协助 支持 帮忙 辅助
use employ apply 使用 采用 利用 应用
run execute invoke trigger call 运行 执行 调用 触发
install setup configure 安装 配置 设置 搭建
deploy release ship publish rollout 部署 发布 上线 发版 发表
restart reboot relaunch reload reset 重启 重置 重载
undo revert rollback restore recover 回滚 撤回 恢复 还原 回退
retry repeat redo rerun 重试 重复 再次 重新
copy duplicate clone replicate 复制 拷贝 克隆 重复
move relocate transfer migrate shift 移动 迁移 搬家 转移 搬到
merge combine join unite consolidate integrate 合并 整合 集成 结合
split divide separate partition isolate 拆分 分割 分开 隔离 分离
sort order rank prioritize arrange 排序 排名 优先 顺序
organize structure layout tidy categorize classify 整理 组织 分类 结构 归类
compare contrast versus difference diff 比较 对比 区别 差异
count tally total sum calculate compute 计算 统计 总计 合计
measure metric gauge benchmark 衡量 指标 测量 度量
watch monitor track observe follow 监控 监测 跟踪 追踪 观察 关注
plan schedule arrange intend agenda roadmap 计划 规划 安排 打算 日程
prepare ready rehearse 准备 预备 就绪
book reserve reservation appointment 预订 预约 预定
learn study education course lesson class 学习 课程 上课 教训
teach instruct tutor coach mentor train 教学 指导 培训 训练 辅导
remember recall memory memorize 记住 记忆 记得 回忆
forget overlook miss omit 忘记 遗忘 遗漏 忘了
skip ignore bypass omit exclude 跳过 忽略 绕过 排除 省略
think believe opinion view reckon 认为 觉得 看法 观点 想法
guess assume speculate estimate predict forecast 猜测 假设 估计 预测 推测
invent fabricate hallucinate fake 编造 捏造 虚构 瞎编 伪造
understand comprehend grasp realize 理解 明白 了解
improve enhance optimize upgrade refine polish 改进 优化 提升 改善 升级 增强
increase raise grow rise boost expand 增加 提高 增长 上涨 扩大
reduce decrease lower cut shrink minimize trim 减少 降低 缩减 下降 精简
summarize summary recap digest overview brief gist 总结 摘要 概述 汇总 概括 简报
convert transform translate 转换 翻译 转成 转为
share distribute post 分享 共享 分发
leak expose disclose reveal exfiltrate 泄露 泄漏 暴露 外泄
connect link attach pair 连接 链接 关联 接入 绑定
sync synchronize mirror 同步 镜像
enable 启用 开启 激活
disable deactivate mute 禁用 关闭 停用
assign delegate dispatch spawn handoff 分配 委派 指派 派发
manage handle administer oversee maintain 管理 处理 维护 负责
collect gather compile accumulate harvest 收集 采集 搜集 积累
analyze analysis investigate research diagnose debug explore 分析 研究 调查 调研 排查 诊断
fail failure error fault bug crash 失败 错误 报错 故障 异常 出错
succeed success achieve accomplishment milestone 成功 成就 达成 成果
win victory champion award prize trophy medal 获胜 冠军 获奖 奖项
lose loss defeat misplace 丢失 失去 损失 丢了
give gift present donate offer provide 赠送 礼物 提供 捐赠 送给
borrow lend loan rent lease 借款 贷款 租赁 租房
meet meeting gathering meetup conference standup 见面 会议 开会 聚会 会面
attend participate join enroll 参加 参与 加入 出席 报名
leave depart exit quit resign 离开 退出 辞职 出发 离职
arrive reach land 到达 抵达
wait await pending queue 等待 排队 等候
agree accept approve 同意 接受 认可
argue quarrel fight dispute conflict disagree 争吵 吵架 冲突 争论 分歧
apologize sorry regret 道歉 抱歉 后悔
thank grateful appreciate gratitude 感谢 感激 谢谢
praise compliment flatter admire 表扬 称赞 夸奖 奉承
encourage motivate inspire 鼓励 激励 启发 灵感
interrupt disturb bother pester annoy 打扰 打断 干扰
relax unwind rest chill destress 放松 休息 减压
sleep nap asleep bed bedtime insomnia 睡觉 睡眠 失眠 午睡
wake awake 起床 醒来 唤醒
clean wash tidy laundry chore housework 打扫 清洁 家务 清洗
live reside home house apartment flat 居住 住在 住址 房子 公寓
die death dead funeral 去世 死亡 过世 葬礼
marry marriage wedding 结婚 婚礼 婚姻 订婚
celebrate party celebration anniversary 庆祝 派对 纪念
hire recruit employ interview 招聘 雇佣 面试 录用
"""

QUALITIES = """
like love enjoy favorite favourite prefer fond fan passion adore 喜欢 喜爱 偏好 最爱 爱好
dislike hate detest loathe 讨厌 厌恶 反感
want wish hope desire dream aspire 想要 希望 愿望 梦想
goal aim target purpose mission ambition 目标 目的 宗旨 使命
happy glad joy delighted cheerful thrilled excited 开心 高兴 快乐 兴奋
sad unhappy upset depressed miserable heartbroken 难过 伤心 沮丧 抑郁
angry mad furious annoyed irritated frustrated 生气 愤怒 恼火
afraid scared fear frightened terrified 害怕 恐惧
worry anxious nervous concern stress anxiety 担心 焦虑 紧张 压力 担忧
tired exhausted fatigue drained burnout weary 疲惫 疲劳 很累
calm peaceful serene tranquil soothing 平静 安静 冷静
feel emotion mood 感觉 感受 情绪 心情
funny humor humour joke hilarious witty 幽默 搞笑 玩笑
honest truthful frank blunt direct 诚实 坦诚 直接 直白
friendly kind warm courteous 友好 礼貌 温柔 亲切
character persona temperament vibe tone style 性格 个性 人格 风格 语气 人设
big large huge giant massive enormous 巨大 大型 很大 庞大
small little tiny minor mini 小型 很小 微小
short brief concise terse succinct 简短 简洁 精炼 简明
long lengthy verbose wordy 冗长 啰嗦 很长
fast quick rapid speed swift 快速 速度 迅速 很快
slow sluggish lag latency 缓慢 很慢 卡顿 延迟
easy simple straightforward trivial effortless 简单 容易 轻松
hard difficult tough challenging struggle tricky 困难 挑战 艰难 很难
complex complicated intricate elaborate 复杂 繁琐
cheap inexpensive bargain 便宜 实惠 省钱
expensive costly pricey 昂贵 很贵
crucial critical essential vital key significant 重要 关键 核心
urgent emergency asap immediately 紧急 立即 马上 立刻
new latest recent fresh newest 最新 最近 新的
old outdated stale obsolete legacy deprecated expired 过时 过期 旧的 废弃 陈旧
wrong incorrect mistake invalid inaccurate 错误 不对 无效 失误
correct accurate valid precise exact 正确 准确 精确 有效
safe secure safety security 安全
dangerous risky risk hazard unsafe destructive harmful 危险 风险 有害 高危
private confidential sensitive privacy 隐私 私密 敏感 机密 私人
public external outside 公开 外部 对外 公共
same equal match 相同 一致 一样
similar alike resemble 类似 相似
unclear ambiguous vague uncertain unsure doubt 模糊 不明 歧义 疑问
empty blank missing absent 为空 空白 缺失 缺少
often frequent regular periodic recurring routine 经常 定期 频率 周期 频繁
automatic automate auto unattended 自动
manual hand 手动 人工 手工
temporary tmp temp scratch transient 临时 暂时
permanent forever durable persistent 永久 长期 持久
parallel concurrent simultaneous 并行 并发 同时
silent quiet silence 静默 沉默 安静
proactive 主动
beautiful pretty gorgeous stunning lovely 漂亮 美丽 好看
limit maximum max cap ceiling quota threshold restriction 限制 上限 最多 最大 阈值 配额
minimum min least 最少 最小 至少 下限
benefit advantage perk upside 好处 优点 优势
drawback downside disadvantage weakness flaw limitation 缺点 缺陷 不足 短板 局限
problem issue trouble obstacle blocker setback 问题 麻烦 障碍 难题
reason cause because rationale 原因 因为 理由
result outcome output consequence effect impact 结果 效果 影响 后果 产出
method approach technique strategy tactic 方法 方式 策略 办法 方案
step procedure process workflow pipeline phase stage 步骤 流程 过程 阶段
rule policy guideline convention principle standard 规则 规范 原则 准则 标准 约定 规定
example sample instance demo template 示例 例子 样例 模板 案例
idea thought concept insight 想法 点子 创意 思路
ability skill capability feature talent 能力 技能 功能 特性
status state progress condition 状态 进度 进展 情况
"""

LIFE = """
pet animal 宠物 动物 > dog cat puppy kitten fish bird parrot rabbit hamster turtle snake horse 小狗 猫咪
dog puppy pup canine doggy 小狗 狗狗 > poodle labrador terrier shepherd beagle husky bulldog
cat kitten kitty feline 猫咪 小猫
family kin 家人 家庭 亲戚 > mom mother dad father parent sister brother son daughter wife husband aunt
    uncle cousin niece nephew grandma grandpa kid child 妈妈 爸爸 父母 孩子
parent folks 父母 家长 爸妈 > mom mother mum dad father
mother mom mum mommy mama 妈妈 母亲
father dad daddy papa 爸爸 父亲
child kid youngster 孩子 小孩 > son daughter baby toddler boy girl teenager 儿子 女儿 宝宝
baby infant newborn 宝宝 婴儿
sibling > brother sister twin 哥哥 弟弟 姐姐 妹妹
grandparent > grandma grandmother grandpa grandfather granny 爷爷 奶奶 外婆 外公
grandmother grandma granny nana 奶奶 外婆
grandfather grandpa granddad 爷爷 外公
spouse partner 配偶 伴侣 爱人 > wife husband girlfriend boyfriend fiance married 老婆 老公
wife 妻子 老婆 太太
husband hubby 丈夫 老公
relationship romance 恋爱 感情 > girlfriend boyfriend single married divorce breakup
friend buddy pal mate companion 朋友 好友 伙伴
colleague coworker teammate 同事 队友
boss manager supervisor employer 老板 领导 经理 上司
customer client buyer 客户 顾客
user human owner 用户 主人
neighbor neighbour neighborhood community 邻居 社区 小区
job work career occupation profession employment 工作 职业 上班 > teacher nurse lawyer developer
company business firm startup employer corporation 公司 企业 创业
salary wage income earn paycheck revenue 工资 薪水 收入 营收
money cash fund finance financial budget 资金 财务 预算 金钱 > dollar euro debt loan
price cost fee expense pricing 价格 费用 成本 价钱 收费 > dollar euro usd cent buck
invest investment portfolio 投资 理财 > stock share bond fund crypto bitcoin 股票 基金
shop store mall supermarket grocery 商店 超市 商场 购物
school college university campus 学校 大学 > semester degree major graduate
exam test quiz midterm 考试 测验
teacher professor instructor tutor 老师 教授 教师
student pupil classmate 学生 同学
hobby pastime leisure interest 爱好 兴趣 业余 > painting reading hiking gaming cooking gardening
    knitting sewing fishing photography dancing camping pottery yoga
sport athletic 运动 体育 > football soccer basketball baseball tennis golf hockey volleyball swimming skiing
    running cycling surfing badminton 足球 篮球 游泳 跑步 网球
exercise workout gym 锻炼 健身 运动 > running jogging yoga pilates weights swimming aerobics cardio
run jog marathon 跑步 慢跑
walk stroll hike trek trail 散步 徒步 爬山 步行
bike bicycle cycling 单车 骑车 骑行
outdoors nature wilderness 户外 自然 > hiking camping forest mountain lake beach park trail woods river
game gaming videogame 游戏 > chess poker console xbox playstation nintendo
competition contest tournament match championship race 比赛 竞赛
team club squad group crew 团队 小组 群组
music song tune track album 音乐 歌曲 > band singer concert jazz rock pop rap classical
instrument 乐器 > guitar piano violin drum flute cello saxophone clarinet 吉他 钢琴
concert gig performance show festival 演出 演唱 表演
movie film cinema 电影 影片 > comedy thriller documentary horror
television tv show series episode 电视 节目 剧集 > netflix sitcom
book novel read literature 书籍 小说 读书 > author fiction biography poetry
art artwork 艺术 > painting drawing sketch sculpture pottery gallery museum canvas
paint draw sketch illustration 画画 绘画 绘图 插画
photo picture image pic photograph snapshot screenshot 照片 图片 图像 截图 配图
video clip footage 视频 录像 影片
audio sound voice speech 音频 声音 语音
travel trip journey vacation holiday visit tour getaway 旅行 旅游 出差 度假 出行 > flight hotel abroad
flight plane airplane fly airline airport 航班 飞机 机票 机场
hotel accommodation lodging hostel motel airbnb 酒店 住宿 宾馆 民宿
car vehicle automobile auto drive 汽车 开车 车子 > truck van sedan suv toyota honda ford tesla bmw
transport commute transit 交通 通勤 > bus train subway metro taxi uber 地铁 公交 火车 高铁
country nation abroad overseas 国家 国外 > america usa canada mexico brazil england uk france germany italy
    spain portugal greece russia china japan korea india thailand australia
city town hometown 城市 家乡 > london paris rome berlin tokyo york chicago boston miami seattle 北京 上海 深圳
place location spot venue address 地点 位置 地址 地方
beach coast seaside shore ocean sea 海边 海滩 大海
garden yard backyard lawn 花园 院子 > plant flower tree vegetable
plant flower 植物 > rose tulip orchid cactus herb
weather climate forecast 天气 气候 > rain snow sunny storm hot cold temperature humid 下雨 气温 温度
food meal dish eat cuisine 食物 吃饭 饮食 美食 > breakfast lunch dinner snack pizza pasta salad soup chicken
    rice sushi burger sandwich steak taco noodle 早餐 午饭 晚饭
dinner supper 晚饭 晚餐
cook bake recipe kitchen grill 做饭 烹饪 菜谱 烘焙
dessert sweet treat 甜点 甜品 > cake cookie pie chocolate candy pastry brownie
fruit 水果 > apple banana orange berry strawberry mango grape peach
vegetable veggie 蔬菜 > tomato potato carrot broccoli spinach onion pepper
meat > beef pork chicken lamb steak bacon turkey
drink beverage 饮料 > coffee tea juice soda water wine beer smoothie 咖啡
coffee espresso latte cappuccino caffeine 咖啡
alcohol booze liquor 喝酒 > wine beer whiskey cocktail vodka
restaurant cafe diner eatery bistro bar 餐厅 饭店 餐馆
diet nutrition 饮食 减肥 > vegan vegetarian gluten keto calorie allergy
health medical wellbeing 健康 医疗 > doctor sick hospital injury pain therapy
sick ill illness disease ailment unwell 生病 疾病 > flu fever cold cough infection cancer diabetes 感冒 发烧
doctor physician clinic hospital gp 医生 医院 看病 > dentist surgeon nurse checkup
medicine medication drug pill prescription 药物 吃药 > antibiotic aspirin ibuprofen insulin dose mg
injury hurt pain wound ache sore 受伤 疼痛 > sprain fracture
accident crash collision 事故 车祸 意外
allergy allergic intolerant 过敏
therapy counseling counselling therapist counselor 治疗 咨询
clothes clothing outfit wear apparel fashion 衣服 服装 > shirt dress jacket pants jeans shoes suit coat skirt
shoe sneaker boot footwear 鞋子
jewelry jewellery accessory 首饰 > necklace ring bracelet earring
color colour 颜色 配色 > red blue green yellow purple pink black white orange
furniture 家具 > sofa couch table chair desk bed shelf
renovate remodel redecorate 装修 翻新
birthday born birth 生日 出生
age old 年龄 年纪
holiday festival 节日 假期 > christmas thanksgiving easter halloween 春节
event occasion 活动 事件 > party concert wedding festival conference parade workshop
volunteer charity nonprofit fundraiser donate 志愿 公益 慈善
religion faith spiritual 宗教 信仰 > church temple mosque pray god
politics government political 政治 政府 > election vote president congress senate
law legal 法律 法规 > lawyer attorney court judge jury lawsuit contract
crime criminal 犯罪 > theft steal robbery murder burglary prison jail police
military army 军队 > navy soldier veteran marine
news newspaper headline article press 新闻 资讯 文章
language 语言 > english spanish french german chinese japanese portuguese 中文 英文 英语
name nickname alias 名字 名称 称呼 昵称 命名
childhood youth young 童年
morning dawn sunrise 早上 早晨 上午 清晨
night evening overnight midnight tonight 晚上 夜间 深夜 夜里 凌晨
daily everyday 每天 每日
weekly 每周
weekend saturday sunday 周末
deadline due cutoff 截止 期限
garbage trash rubbish waste recycle 垃圾 回收
"""

COMPUTING = """
computer laptop pc machine desktop workstation 电脑 机器 主机 > mac macbook
phone mobile smartphone cellphone 手机 电话 > iphone android
device gadget hardware equipment 设备 硬件
server host vps backend instance 服务 主机 后端
app application program software tool utility 应用 程序 软件 工具
assistant agent bot ai 助手 助理 代理
model llm 模型 > gpt claude gemini opus sonnet llama
subagent worker helper
code source script program 代码 脚本 源码 程序 编程
function method routine procedure 函数 方法
parameter param argument arg option flag 参数 选项
variable var env environment 变量 环境
config configuration setting preference option 配置 设置 设定
file document doc 文件 文档
folder directory dir path 目录 路径
documentation docs readme manual guide tutorial 文档 指南 教程 手册 说明
comment annotation docstring 注释 评论 备注
repository repo codebase project 仓库 项目 > git github
commit checkin changeset 提交
pr mr pull 合并
branch fork trunk 分支
version release revision 版本
dependency library package module crate lib 依赖 模块 > npm pip
build compile bundle 构建 编译 打包
lint linter format formatter formatting 格式 > ruff eslint prettier clippy
test spec unittest 测试 > pytest jest vitest
ci pipeline > jenkins
database db datastore 数据 > sql postgres postgresql mysql sqlite redis mongodb
table spreadsheet sheet 表格 > csv
slides presentation deck powerpoint ppt 幻灯 演示
chart graph diagram plot visualization 图表
backup snapshot archive 备份 快照 归档 存档
cache buffer 缓存
storage disk drive space 存储 磁盘 硬盘 空间
log logging trace journal diary history 日志 日记 历史
password passphrase passcode 密码 口令
credential 凭证 凭据 密钥 秘钥 > password secret token key 密码 令牌
login signin auth authenticate authentication oauth 登录 认证 鉴权
account profile identity 账号 账户 身份
admin administrator root sudo superuser 管理
encrypt encryption cipher 加密
attack exploit vulnerability malicious injection hack threat 攻击 漏洞 恶意 注入 威胁
network internet online web wifi 网络 联网 在线 上网
website site webpage page url link 网站 网页 页面 网址 链接
browser 浏览 > chrome firefox safari playwright
scrape crawl 爬虫 抓取 爬取
api endpoint interface 接口
ui frontend interface screen gui 界面 前端
terminal shell cli console command bash 终端 命令
email mail inbox 邮件 邮箱 > gmail outlook
message text dm msg 消息 信息 短信 私信
messenger channel chat 频道 渠道 群聊 > slack discord telegram whatsapp signal imessage 微信 飞书 钉钉
social 社交 > twitter instagram facebook tiktok linkedin reddit youtube 微博 抖音
notification reminder alert ping nudge alarm 通知 提醒 闹钟
calendar schedule agenda 日历 日程
task todo job chore ticket 任务 待办 事项
cron scheduled timer periodic recurring 定时 周期
timeout hang stuck freeze stall unresponsive 超时 卡住 卡死
outage downtime down offline unavailable 宕机 离线 中断
fallback backup alternative workaround 备用 备选 降级 兜底
performance efficiency throughput 性能 效率
docker sandbox 容器 沙箱
refactor restructure rewrite cleanup 重构 重写
design architecture blueprint 设计 架构
requirement spec criteria 需求 规格
session conversation thread context 会话 对话
marketing advertising ad campaign promotion 营销 广告 推广 宣传
lead prospect 线索
competitor rival 竞品 对手
feedback critique 反馈 意见 批评
score grade 评分 分数 打分
title headline header subject 标题 主题
tag label category 标签 类别
list checklist inventory catalog index 列表 清单 索引
emoji emoticon reaction 表情
timezone utc 时区
"""
